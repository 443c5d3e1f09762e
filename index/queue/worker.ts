import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { Worker, type Job } from 'bullmq';
import { checkExtractable } from '../../engine/extract.js';
import { failureOf, type Failure } from '../ingest/failure.js';
import { LocalExecutor } from '../ingest/jobs/local-executor.js';
import { endsWithin, Server } from './connection.js';
import type { QueueWorkerOptions, QueueWorkerReport } from './index.js';
import { Mounts } from './mounts.js';
import {
  announce,
  HEARTBEAT_MS,
  PREFIX,
  PROTOCOL,
  QUEUE_NAME,
  sendReply,
  type Reply,
  type Request,
} from './protocol.js';

/** Extraction runs in child processes, so this one is always free to renew its locks, and they can be short. */
const LOCK_MS = 8000;
const STALLED_CHECK_MS = 3000;
const MAX_STALLS = 10;
/** How long a worker that is told to stop goes on with the jobs it holds. Others take over what is left. */
const GRACE_MS = 10_000;

function refusalOf({ protocol, profile }: Request): Failure | undefined {
  if (protocol !== PROTOCOL) {
    return {
      code: 'PROFILE_MISMATCH',
      reason: `the job has protocol version ${protocol}; expected ${PROTOCOL}`,
    };
  }
  try {
    checkExtractable(profile);
    return undefined;
  } catch (error) {
    return failureOf(error, '');
  }
}

export async function work(url: string, options: QueueWorkerOptions): Promise<QueueWorkerReport> {
  const { signal = new AbortController().signal, onProgress, onNotice } = options;
  const server = new Server(url);
  const mounts = new Mounts(options.map ?? {});
  const executor = new LocalExecutor({ workers: options.workers });
  const redis = await server.connect();
  const report: QueueWorkerReport = { extracted: 0, failed: 0, refused: 0 };

  const answer = async (request: Request, batch: string): Promise<Reply> => {
    const refusal = refusalOf(request);
    if (refusal) {
      report.refused++;
      onNotice?.(`refused a job: ${refusal.reason}`);
      return { batch, host: hostname(), refusal };
    }
    const outcomes = await Promise.all(
      request.jobs.map((job) => executor.run(mounts.localJob(job), request.profile)),
    );
    for (const outcome of outcomes) {
      if ('failure' in outcome) report.failed++;
      else if (outcome.shape) report.extracted++;
    }
    onProgress?.({ stage: 'extracting', done: report.extracted + report.failed });
    return { batch, host: hostname(), outcomes: outcomes.map((outcome) => mounts.remoteOutcome(outcome)) };
  };
  const handle = async ({ id, data }: Job<Request>): Promise<void> =>
    sendReply(redis, data, await answer(data, id!));

  const worker = new Worker<Request>(QUEUE_NAME, handle, {
    connection: redis,
    prefix: PREFIX,
    // A second batch for each process hides the round trips.
    concurrency: 2 * executor.workers,
    lockDuration: LOCK_MS,
    stalledInterval: STALLED_CHECK_MS,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: 1000,
  });
  let latest = '';
  const notice = (message: string): void => {
    if (message !== latest && !signal.aborted) onNotice?.((latest = message));
  };
  const complain = (error: unknown): void => {
    if (redis.status === 'ready') notice(server.explain(error));
  };
  const waiting = (): void => notice(`waiting for jobs from ${server.label}, ${executor.workers} at a time`);
  worker.on('error', complain);
  redis.on('reconnecting', () => notice(`the queue at ${server.label} does not answer; trying again`));
  redis.on('ready', waiting);

  const name = randomUUID();
  const beat = (): void => {
    if (redis.status === 'ready') announce(redis, name, executor.workers).catch(complain);
  };
  const heart = setInterval(beat, HEARTBEAT_MS);
  beat();
  waiting();

  if (!signal.aborted) await once(signal, 'abort');
  clearInterval(heart);
  const reachable = redis.status === 'ready';
  await endsWithin(
    reachable ? GRACE_MS : 0,
    Promise.allSettled([announce(redis, name, 0), worker.close(!reachable)]),
  );
  // First, so that the jobs that are cut short stall and are taken over, and do not count as failed.
  redis.disconnect();
  await executor.close();
  return report;
}
