import { setImmediate } from 'node:timers/promises';
import type { JobOptions } from '../progress.js';

/** Reports progress, and lets a signal or other work in, between two batches of a long job. */
export async function pause(
  { signal, onProgress }: JobOptions,
  stage: string,
  done: number,
  total: number,
): Promise<void> {
  onProgress?.({ stage, done, total });
  await setImmediate();
  signal?.throwIfAborted();
}

/** Hands over each of `total` items with its position, and pauses now and then. */
export async function forEachPaced<T>(
  items: Iterable<T>,
  { stage, total, ...job }: JobOptions & { stage: string; total: number },
  use: (item: T, position: number) => void,
): Promise<void> {
  job.signal?.throwIfAborted();
  let done = 0;
  for (const item of items) {
    use(item, done++);
    if (done % 512 === 0 || done === total) await pause(job, stage, done, total);
  }
}
