import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { OctomatchError } from '../../engine/errors.js';
import type { Profile } from '../../engine/profile.js';
import { Backlog, BATCH_JOBS, type Ticket } from '../ingest/jobs/backlog.js';
import type { Executor, FileJob, Job, Outcome } from '../ingest/jobs/executor.js';
import { endsWithin, Server } from './connection.js';
import { confirm } from './mounts.js';
import {
  countProcesses,
  decodeReply,
  EVENTS_KEPT,
  LEFTOVER_SECONDS,
  PREFIX,
  PROTOCOL,
  QUEUE_NAME,
  type Reply,
  type Request,
} from './protocol.js';

/** For each process of the workers: one batch that it runs, one that its worker holds, and two on their way. */
const BATCHES_PER_PROCESS = 4;
const MAX_BATCHES = 4096;
const TICK_MS = 1000;
/** How many of the oldest batches are looked up at each tick. */
const CHECKED_BATCHES = 128;

export interface QueueSettings {
  /** How long to wait for a worker, or for a server that has gone away. */
  waitSeconds: number;
  timeoutSeconds?: number;
  onNotice?: (message: string) => void;
}

/** Hands jobs on files to the workers of a queue. */
export class QueueExecutor implements Executor {
  private readonly server: Server;
  private readonly redis: Redis;
  private readonly listener: Redis;
  private readonly settings: QueueSettings;
  private readonly queue: Queue<Request>;
  private readonly build: string = randomUUID();
  private readonly replyTo: string = `${PREFIX}:replies:${this.build}`;
  private readonly backlog: Backlog = new Backlog(() => this.dispatch());
  /** Batches that await a reply, oldest first. */
  private readonly sent: Map<string, { tickets: Ticket[]; tick: number }> = new Map();
  private readonly timer: NodeJS.Timeout;
  private processes: number = 0;
  private batches: number = 0;
  /** Time is counted in ticks, which stop while this process is suspended or waits for the index. */
  private ticks: number = 0;
  private lastGoodTick: number = 0;
  private checking: boolean = false;
  private watching: boolean = false;
  private stopped: { error: unknown } | undefined;

  private constructor(server: Server, redis: Redis, listener: Redis, settings: QueueSettings) {
    this.server = server;
    this.redis = redis;
    this.listener = listener;
    this.settings = settings;
    this.queue = new Queue(QUEUE_NAME, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: EVENTS_KEPT } },
    });
    // A lost connection shows in `tick`, and a refused command in its own promise.
    this.queue.on('error', () => {});
    this.timer = setInterval(() => this.tick(), TICK_MS);
    this.guard(this.listen());
    this.guard(this.check());
  }

  static async open(url: string, settings: QueueSettings): Promise<QueueExecutor> {
    const server = new Server(url);
    const redis = await server.connect();
    const listener = await server.connect().catch((error) => {
      redis.disconnect();
      throw error;
    });
    return new QueueExecutor(server, redis, listener, settings);
  }

  get capacity(): number {
    return BATCH_JOBS * Math.min(MAX_BATCHES, BATCHES_PER_PROCESS * Math.max(1, this.processes));
  }

  async run(job: Job, profile: Profile, signal?: AbortSignal): Promise<Outcome> {
    if (this.stopped) throw this.stopped.error;
    // One build has one signal. Its abort must not wait for the batches that are out with the workers.
    if (signal && !this.watching) signal.addEventListener('abort', () => this.stop(signal.reason));
    this.watching = true;
    return this.backlog.add({ ...job, seconds: this.settings.timeoutSeconds }, profile, signal);
  }

  async close(): Promise<void> {
    this.stop(new OctomatchError('WORKER_FAILED', 'the queue has been closed'));
    if (this.redis.status === 'ready') {
      const removals = [...this.sent.keys()].map((batch) => this.queue.remove(batch));
      await endsWithin(2000, Promise.allSettled([...removals, this.redis.del(this.replyTo)]));
    }
    // The connections are ours, so BullMQ holds nothing else that needs closing.
    this.redis.disconnect();
    this.listener.disconnect();
  }

  private dispatch(): void {
    const batches: string[] = [];
    const limit = this.capacity / BATCH_JOBS;
    while (this.processes > 0 && this.backlog.length > 0 && this.sent.size < limit) {
      const batch = `${this.build}-${this.batches++}`;
      this.sent.set(batch, { tickets: this.backlog.take(limit - this.sent.size), tick: this.ticks });
      batches.push(batch);
    }
    this.guard(this.send(batches));
  }

  private async send(batches: string[]): Promise<void> {
    if (batches.length === 0) return;
    const options = { attempts: 3, removeOnComplete: true, removeOnFail: { age: LEFTOVER_SECONDS } };
    await this.queue.addBulk(
      batches.map((jobId) => {
        const { tickets } = this.sent.get(jobId)!;
        const jobs = tickets.map(({ job }) => job as FileJob);
        const data = { protocol: PROTOCOL, replyTo: this.replyTo, profile: tickets[0].profile, jobs };
        return { name: QUEUE_NAME, data, opts: { ...options, jobId } };
      }),
    );
  }

  private async listen(): Promise<void> {
    while (!this.stopped) {
      const popped = await this.listener.blpopBuffer(this.replyTo, 5);
      if (popped) this.receive(decodeReply(popped[1]));
    }
  }

  private receive(reply: Reply): void {
    // A batch that was tried again may be answered twice.
    const tickets = this.sent.get(reply.batch)?.tickets;
    if (!tickets) return;
    if ('refusal' in reply) {
      throw new OctomatchError(
        reply.refusal.code,
        `the worker on ${reply.host} refuses the job: ${reply.refusal.reason}`,
      );
    }
    tickets.forEach(({ job, resolve }, i) => resolve(confirm(job as FileJob, reply.outcomes[i], reply.host)));
    this.sent.delete(reply.batch);
    this.lastGoodTick = this.ticks;
    this.dispatch();
  }

  private tick(): void {
    const { waitSeconds, onNotice } = this.settings;
    const waited = ((++this.ticks - this.lastGoodTick) * TICK_MS) / 1000;
    const problem = this.redis.status === 'ready' && !this.checking ? 'has no worker' : 'does not answer';
    if (waited > waitSeconds + 1) {
      const advice =
        problem === 'has no worker' ? 'start one with octomatch worker --queue' : 'the same command resumes';
      return this.stop(this.server.unavailable(`${problem} after ${waitSeconds} s; ${advice}`));
    }
    if (waited === 2)
      onNotice?.(`${this.server.unavailable(problem).message}; waiting up to ${waitSeconds} s`);
    if (!this.checking) this.guard(this.check());
  }

  /** Counts the workers, and sends again what a restart of the server has lost. BullMQ recovers all else. */
  private async check(): Promise<void> {
    this.checking = true;
    this.processes = await countProcesses(this.redis);
    if (this.processes > 0) this.lastGoodTick = this.ticks;
    this.dispatch();
    const overdue = [...this.sent].slice(0, CHECKED_BATCHES).filter(([, { tick }]) => this.ticks - tick > 2);
    const states = await Promise.all(overdue.map(([batch]) => this.queue.getJobState(batch)));
    const failed = overdue[states.indexOf('failed')]?.[0];
    if (failed && this.sent.has(failed)) {
      const reason = (await this.queue.getJob(failed))?.failedReason;
      throw new OctomatchError('WORKER_FAILED', `the workers failed a job several times: ${reason}`);
    }
    await this.send(
      overdue.map(([batch]) => batch).filter((batch, i) => states[i] === 'unknown' && this.sent.has(batch)),
    );
    this.checking = false;
  }

  private guard(work: Promise<void>): void {
    work.catch((error) =>
      this.stop(
        error instanceof OctomatchError
          ? error
          : this.server.unavailable(`failed: ${this.server.explain(error)}`),
      ),
    );
  }

  private stop(error: unknown): void {
    this.stopped ??= { error };
    clearInterval(this.timer);
    this.backlog.reject(this.stopped.error);
    for (const { tickets } of this.sent.values())
      for (const { reject } of tickets) reject(this.stopped.error);
  }
}
