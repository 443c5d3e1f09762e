import type { Tinypool } from 'tinypool';
import type { Progress } from '../../index/index.js';
import { startPool } from '../../index/ingest/jobs/pool.js';
import { Refusal } from '../errors.js';
import { Gate } from './gate.js';
import type { Input, Job, Outcome, Output, TaskName } from './worker.js';

const WORKER = new URL('./worker.js', import.meta.url).href;
/** Stopping a job costs its process, so one that nobody waits for any more gets this long to end. */
const GRACE_MS = 1000;

export interface LaneOptions {
  indexPath: string;
  workers: number;
  maxWaiting: number;
  /** Added to the workers' niceness, so that they yield the processor to searches. */
  niceness: number;
  timeoutMs?: number;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Worker processes with a queue of their own. A job can delay only those in the same lane. */
export class Lane {
  private readonly options: LaneOptions;
  private readonly gate: Gate;
  private pool: Promise<Tinypool> | undefined;
  private closed = false;

  constructor(options: LaneOptions) {
    this.options = options;
    this.gate = new Gate(options.workers, options.maxWaiting);
  }

  async run<Name extends TaskName>(
    task: Name,
    input: Input<Name>,
    options: RunOptions = {},
  ): Promise<Output<Name>> {
    const { indexPath, niceness } = this.options;
    const outcome = await this.gate.pass(
      () => this.send({ indexPath, niceness, task, input }, options),
      options.signal,
    );
    if ('refusal' in outcome) throw new Refusal(outcome.refusal.code, outcome.refusal.message);
    return outcome.output as Output<Name>;
  }

  async close(): Promise<void> {
    this.closed = true;
    await (await this.pool)?.destroy();
  }

  private async send(job: Job, { signal, onProgress }: RunOptions): Promise<Outcome> {
    const { workers, timeoutMs } = this.options;
    if (this.closed) throw new Refusal('BUSY', 'the server is shutting down');

    const stop = new AbortController();
    const timers: NodeJS.Timeout[] = [];
    const stopAfter = (ms: number, reason: () => unknown): void => {
      timers.push(setTimeout(() => stop.abort(reason()), ms));
    };
    const abandon = (): void => stopAfter(GRACE_MS, () => signal!.reason);
    signal?.addEventListener('abort', abandon);
    if (timeoutMs)
      stopAfter(timeoutMs, () => new Refusal('BUSY', `the job was stopped after ${timeoutMs / 1000} s`));
    try {
      const pool = await (this.pool ??= startPool(workers));
      const channel = onProgress && { postMessage: onProgress };
      return await pool.run(job, { filename: WORKER, signal: stop.signal, channel });
    } catch (error) {
      stop.signal.throwIfAborted();
      // A worker's error arrives as a plain object.
      throw error instanceof Error ? error : Object.assign(new Error(), error);
    } finally {
      signal?.removeEventListener('abort', abandon);
      timers.forEach(clearTimeout);
    }
  }
}
