import type { JobOptions } from '../progress.js';

export interface QueueWorkerOptions extends JobOptions {
  /** How many extractions run at once. The default is one a core. */
  workers?: number;
  /** For folders as the builder sees them, where they are on this machine. */
  map?: Record<string, string>;
  /** Is told when the server comes and goes, and of jobs that are refused. */
  onNotice?: (message: string) => void;
}

export interface QueueWorkerReport {
  extracted: number;
  /** Files that gave no shape. The builder reports each. */
  failed: number;
  /** Jobs of another descriptor revision. */
  refused: number;
}

/**
 * Extracts shapes for every build that uses the queue at `url`, until the signal aborts.
 *
 * @example
 * await runQueueWorker('redis://queue.local', { map: { '/mnt/parts': '/data/parts' }, signal });
 */
export async function runQueueWorker(
  url: string,
  options: QueueWorkerOptions = {},
): Promise<QueueWorkerReport> {
  return (await import('./worker.js')).work(url, options);
}
