import type { Tinypool } from 'tinypool';
import type { Progress } from '../../index/index.js';
import { startPool } from '../../index/ingest/jobs/pool.js';
import { Refusal } from '../errors.js';
import { Gate } from './gate.js';
import type { Input, Job, Outcome, Output, TaskName } from './worker.js';

const WORKER = new URL('./worker.js', import.meta.url).href;

export interface LaneOptions {
  indexPath: string;
  workers: number;
  maxWaiting: number;
  /** Added to the workers' niceness, so that they yield the processor to searches. */
  niceness: number;
  timeoutMs?: number;
  /** Whether a job that nobody waits for any more is worth a new process to stop. */
  interruptible?: boolean;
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
    const { workers, timeoutMs, interruptible } = this.options;
    if (this.closed) throw new Refusal('BUSY', 'the server is shutting down');
    const pool = await (this.pool ??= startPool(workers));

    const stop = new AbortController();
    const late = (): void =>
      stop.abort(new Refusal('BUSY', `the job was stopped after ${timeoutMs! / 1000} s`));
    const timer = timeoutMs === undefined ? undefined : setTimeout(late, timeoutMs);
    if (interruptible) signal?.addEventListener('abort', () => stop.abort(signal.reason));
    try {
      const channel = onProgress && { postMessage: onProgress };
      return await pool.run(job, { filename: WORKER, signal: stop.signal, channel });
    } catch (error) {
      stop.signal.throwIfAborted();
      // A worker's error arrives as a plain object.
      throw Object.assign(new Error(), error);
    } finally {
      clearTimeout(timer);
    }
  }
}
