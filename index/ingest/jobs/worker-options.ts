import { availableParallelism } from 'node:os';
import { checkInteger, checkNumber } from '../../../engine/check.js';

export const MAX_TIMEOUT_SECONDS = 1_000_000;

export interface WorkerOptions {
  /** How many extractions run at once. The default is one a core. */
  workers?: number;
  /** When to give up on one model. The default is 120, and 5 more for each megabyte. */
  timeoutSeconds?: number;
}

/** Checks the options, and fills in the number of workers. */
export function resolveWorkerOptions({
  workers,
  timeoutSeconds,
}: WorkerOptions): WorkerOptions & { workers: number } {
  if (timeoutSeconds !== undefined) checkNumber('timeoutSeconds', timeoutSeconds, 0.001, MAX_TIMEOUT_SECONDS);
  return { workers: checkInteger('workers', workers ?? availableParallelism(), 1, 1024), timeoutSeconds };
}
