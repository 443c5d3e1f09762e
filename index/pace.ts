import { setImmediate } from 'node:timers/promises';
import type { JobOptions, Progress } from './progress.js';

const SLICE_MS = 20;

/** Await it in a long loop. Now and then it reports progress, lets the event loop run, and obeys an abort. */
export type Pace = (progress: Progress) => Promise<void>;

export function createPace({ signal, onProgress }: JobOptions): Pace {
  let due = 0;
  return async (progress) => {
    if (performance.now() < due && progress.done !== progress.total) return;
    onProgress?.(progress);
    await setImmediate();
    signal?.throwIfAborted();
    due = performance.now() + SLICE_MS;
  };
}

/** Hands over each of `total` items with its position, at a pace. */
export async function forEachPaced<T>(
  items: Iterable<T>,
  { stage, total, ...job }: JobOptions & { stage: string; total: number },
  use: (item: T, position: number) => void,
): Promise<void> {
  job.signal?.throwIfAborted();
  const pace = createPace(job);
  let done = 0;
  for (const item of items) {
    use(item, done++);
    await pace({ stage, done, total });
  }
}
