import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { Worker, type Job } from 'bullmq';
import { createRandom } from '../../engine/random.js';
import type { Shape } from '../../engine/shape.js';
import { versionOf } from '../../index/ingest/files/versions.js';
import type { FileJob, Outcome } from '../../index/ingest/jobs/executor.js';
import { Server } from '../../index/queue/connection.js';
import {
  announce,
  HEARTBEAT_MS,
  PREFIX,
  QUEUE_NAME,
  sendReply,
  type Request,
} from '../../index/queue/protocol.js';

const PROCESSES = 16;

/** Answers jobs with blends of the given shapes and extracts nothing, so that the builder is the limit. */
export async function startInstantWorker(url: string, shapes: Shape[]): Promise<() => Promise<void>> {
  const random = createRandom(1);
  const pick = (): Shape => shapes[Math.floor(random() * shapes.length)];
  const outcomeOf = ({ file }: FileJob): Outcome => {
    const [{ signature, measures }, other, share] = [pick(), pick().signature.words, 0.3 * random()];
    const words = signature.words.slice();
    for (let i = 0; i < words.length; i++) words[i] += share * (other[i] - words[i]);
    const stats = statSync(file.path);
    const read = { version: versionOf(stats), bytes: stats.size, modifiedMs: stats.mtimeMs };
    const source = { ...file, ...read, contentHash: randomBytes(16).toString('hex') };
    return { shape: { signature: { ...signature, words }, measures }, source };
  };
  const redis = await new Server(url).connect();
  const answer = ({ id, data }: Job<Request>): Promise<void> =>
    sendReply(redis, data, { batch: id!, host: 'bench', outcomes: data.jobs.map(outcomeOf) });
  const worker = new Worker(QUEUE_NAME, answer, {
    connection: redis,
    prefix: PREFIX,
    concurrency: PROCESSES,
  });
  await announce(redis, 'instant', PROCESSES);
  const heart = setInterval(() => announce(redis, 'instant', PROCESSES), HEARTBEAT_MS);
  return async () => {
    clearInterval(heart);
    await worker.close();
    await announce(redis, 'instant', 0);
    redis.disconnect();
  };
}
