import type { Profile } from '../../../engine/profile.js';
import type { Job, Outcome } from './executor.js';

/** Small jobs travel together, since a message for each would leave a worker idle much of the time. */
export const BATCH_JOBS = 16;
const BATCH_BYTES = 4_000_000;

/** A job, and the caller who waits for it. */
export interface Ticket {
  job: Job;
  profile: Profile;
  signal?: AbortSignal;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/** Jobs that no worker has been given yet, oldest first. */
export class Backlog {
  private tickets: Ticket[] = [];
  private readonly watched: WeakSet<AbortSignal> = new WeakSet();
  private readonly onAdded: () => void;
  private announced: boolean = false;

  /** `onAdded` is called once for all the jobs that come in one turn of the event loop. */
  constructor(onAdded: () => void) {
    this.onAdded = onAdded;
  }

  get length(): number {
    return this.tickets.length;
  }

  add(job: Job, profile: Profile, signal?: AbortSignal): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.tickets.push({ job, profile, signal, resolve, reject });
      if (signal && !this.watched.has(signal)) {
        this.watched.add(signal);
        signal.addEventListener('abort', () => this.reject(signal.reason, signal), { once: true });
      }
      if (this.announced) return;
      this.announced = true;
      setImmediate(() => {
        this.announced = false;
        this.onAdded();
      });
    });
  }

  /** The oldest jobs of one profile and signal, but no more than a fair share for one of `workers`. */
  take(workers: number): Ticket[] {
    const [first] = this.tickets;
    const share = Math.min(BATCH_JOBS, Math.ceil(this.tickets.length / workers));
    let count = 1;
    for (let bytes = first.job.size; count < share; count++) {
      const { job, profile, signal } = this.tickets[count];
      bytes += job.size;
      if (bytes > BATCH_BYTES || profile !== first.profile || signal !== first.signal) break;
    }
    return this.tickets.splice(0, count);
  }

  /** Fails the jobs of one signal, or all of them. */
  reject(error: unknown, signal?: AbortSignal): void {
    const isHit = (ticket: Ticket): boolean => !signal || ticket.signal === signal;
    for (const ticket of this.tickets.filter(isHit)) ticket.reject(error);
    this.tickets = this.tickets.filter((ticket) => !isHit(ticket));
  }
}
