import { Refusal } from '../errors.js';

/** Lets a few tasks run at once and a bounded number wait, first come first served. The rest are refused. */
export class Gate {
  private free: number;
  private readonly maxWaiting: number;
  private readonly waiting = new Set<() => void>();

  constructor(running: number, maxWaiting: number) {
    this.free = running;
    this.maxWaiting = maxWaiting;
  }

  /** `signal` gives up the task's place in the queue. */
  async pass<T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.free > 0) this.free--;
    else await this.turn(signal);
    try {
      return await task();
    } finally {
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    }
  }

  private turn(signal?: AbortSignal): Promise<void> {
    if (this.waiting.size >= this.maxWaiting)
      throw new Refusal('BUSY', 'the server is busy; try again shortly');
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(enter);
        reject(signal?.reason);
      };
      const enter = (): void => {
        this.waiting.delete(enter);
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      this.waiting.add(enter);
      signal?.addEventListener('abort', leave);
    });
  }
}
