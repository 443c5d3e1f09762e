import type { Tinypool } from 'tinypool';
import { messageOf, OctomatchError } from '../../../engine/errors.js';
import type { Profile } from '../../../engine/profile.js';
import { memoryBudget, memoryFor, secondsFor } from './allowance.js';
import { Backlog, BATCH_JOBS, type Ticket } from './backlog.js';
import type { Executor, Job, Outcome } from './executor.js';
import { startPool } from './pool.js';
import { resolveWorkerOptions, type WorkerOptions } from './worker-options.js';

/** WebAssembly memories never shrink, so a job of this estimate gets a process that ends with it. */
const OWN_PROCESS_BYTES = 500_000_000;

interface Settings extends WorkerOptions {
  /** How many bytes the running jobs may be estimated to need. A larger job runs alone. */
  memory?: number;
  /** The module that the workers run. */
  entry?: URL;
}

interface Batch {
  tickets: Ticket[];
  /** Infinite on a job's last chance, so that it runs with no other. */
  memory: number;
}

/**
 * Runs jobs in child processes, so that a crash or a lack of memory costs one file and not the caller.
 * They start with the first job, and do not keep this process alive while they are idle.
 */
export class LocalExecutor implements Executor {
  readonly workers: number;
  readonly capacity: number;

  private readonly settings: Settings;
  private readonly memory: number;
  private readonly backlog: Backlog = new Backlog(() => this.dispatch());
  /** Batches that go before the backlog: retries, and one that waits for memory. */
  private readonly next: Batch[] = [];
  private readonly running: Set<Batch> = new Set();
  private readonly pools: Set<Promise<Tinypool>> = new Set();
  private common: Promise<Tinypool> | undefined;
  private closed: OctomatchError | undefined;

  constructor(settings: Settings = {}) {
    this.settings = settings;
    this.workers = resolveWorkerOptions(settings).workers;
    this.capacity = 3 * BATCH_JOBS * this.workers;
    this.memory = settings.memory ?? memoryBudget();
  }

  run(job: Job, profile: Profile, signal?: AbortSignal): Promise<Outcome> {
    return this.closed ? Promise.reject(this.closed) : this.backlog.add(job, profile, signal);
  }

  async close(): Promise<void> {
    this.closed = new OctomatchError('WORKER_FAILED', 'the workers have been closed');
    this.backlog.reject(this.closed);
    for (const { tickets } of this.next.splice(0)) for (const { reject } of tickets) reject(this.closed);
    await Promise.all([...this.pools].map((pool) => this.stopPool(pool)));
  }

  private dispatch(): void {
    while (this.running.size < this.workers && this.next.length + this.backlog.length > 0) {
      if (this.next.length === 0) this.next.push(batchOf(this.backlog.take(this.workers)));
      const needed = [...this.running, this.next[0]].reduce((sum, { memory }) => sum + memory, 0);
      if (this.running.size > 0 && needed > this.memory) return;
      const batch = this.next.shift()!;
      this.running.add(batch);
      this.runBatch(batch)
        .catch((error) => batch.tickets.forEach(({ reject }) => reject(error)))
        .finally(() => {
          this.running.delete(batch);
          this.dispatch();
        });
    }
  }

  private async runBatch({ tickets, memory }: Batch): Promise<void> {
    const [{ profile, signal, resolve }] = tickets;
    const jobs = tickets.map(({ job }) => job);
    const seconds = this.settings.timeoutSeconds ?? Math.max(...jobs.map(secondsFor));
    const starting = memory > OWN_PROCESS_BYTES ? startPool(1) : (this.common ??= startPool(this.workers));
    this.pools.add(starting);
    const pool = await starting;
    const send = (jobs: Job[], signal?: AbortSignal): Promise<Outcome[]> => {
      this.throwIfStopped(signal);
      const filename = (this.settings.entry ?? new URL('./worker.js', import.meta.url)).href;
      return pool.run({ jobs, profile }, { filename, signal });
    };

    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, 1000 * seconds);
    signal?.addEventListener('abort', abort);
    try {
      this.throwIfStopped(signal);
      (await send(jobs, stop.signal)).forEach((outcome, i) => tickets[i].resolve(outcome));
    } catch {
      this.throwIfStopped(signal);
      if (tickets.length > 1) {
        this.next.unshift(...tickets.map((ticket) => batchOf([ticket])));
      } else if (stop.signal.aborted) {
        resolve({ failure: { code: 'LIMIT_EXCEEDED', reason: `it was not done after ${seconds} s` } });
      } else if (memory !== Infinity) {
        // The system may have killed this worker for the memory that another took.
        this.next.unshift({ tickets, memory: Infinity });
      } else {
        await send([]).catch((cause) => {
          throw new OctomatchError('WORKER_FAILED', `cannot start a worker: ${messageOf(cause)}`, { cause });
        });
        resolve({
          failure: { code: 'WORKER_FAILED', reason: 'it crashed its worker or ran it out of memory' },
        });
      }
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      if (starting !== this.common) await this.stopPool(starting);
    }
  }

  private async stopPool(pool: Promise<Tinypool>): Promise<void> {
    if (this.pools.delete(pool)) await (await pool).destroy();
  }

  private throwIfStopped(signal?: AbortSignal): void {
    signal?.throwIfAborted();
    if (this.closed) throw this.closed;
  }
}

function batchOf(tickets: Ticket[]): Batch {
  return { tickets, memory: Math.max(...tickets.map(({ job }) => memoryFor(job))) };
}
