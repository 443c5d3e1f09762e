import type { JobOptions } from '../progress.js';

export interface Problem {
  /**
   * - `filter`: the graph and what goes with it, all of which can be made again from the signatures.
   * - `shape`: one shape's entry or signature.
   * - `list`: the ids, stamps, free slots or counts, which follow from the shapes.
   * - `table`: a record of what builds and searches remember.
   * - `free pages`: LMDB's list of unused pages. A backup has a sound one.
   * - `store`: LMDB's own pages, or the records that opening needs. These cannot be repaired.
   */
  part: 'filter' | 'shape' | 'list' | 'table' | 'free pages' | 'store';
  /** The shape that it concerns, if its id could be found. */
  id?: string;
  message: string;
}

export interface Findings {
  /** How many shapes were found sound. */
  count: number;
  problems: Problem[];
}

export interface VerifyOptions extends JobOptions {
  /** Removes the shapes and records that are damaged, and keeps all else. The next build extracts them again. */
  repair?: boolean;
}

export interface VerifyReport extends Findings {
  /** Whether the index is sound now, so that `problems` is empty. */
  ok: boolean;
  /** What was wrong, and no longer is. */
  repaired: Problem[];
}

export interface BackupReport {
  /** The copy, which is itself an index. */
  path: string;
  count: number;
  bytes: number;
}
