import { setImmediate } from 'node:timers/promises';
import type { JobOptions, Progress } from '../progress.js';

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
