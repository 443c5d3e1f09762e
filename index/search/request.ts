import type { Matching } from '../../engine/profile.js';
import type { Signature } from '../../engine/signature.js';
import type { Label } from '../store/entry.js';

export const DEFAULT_RECALL = 0.99;

/** A k-nearest-neighbour search, with every option settled and checked. */
export interface Request {
  signature: Signature;
  k: number;
  matching: Matching;
  /** The share of the true k nearest to find, on average. At 1, the search is exact. */
  recall: number;
  /** The query's own slot, if it is in the index. It is left out of the results. */
  self?: number;
  /** If given, only slots with a non-zero byte here can be results. */
  admit?: Uint8Array;
  maxDistance?: number;
}

export interface Neighbour {
  slot: number;
  /** Always the exact distance. */
  distance: number;
  /** Present if it was at hand. */
  label?: Label;
}
