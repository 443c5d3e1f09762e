// Closeness falls in two straight lines: from 1 at distance 0, to a half at the collection's reach, to 0 at the
// distance of unrelated shapes. A percentile would not do, since in a large collection the best of no good
// matches is still in the nearest 0.01%.
import type { Matching } from '../../engine/profile.js';
import { quantile } from '../../engine/quantile.js';
import type { Calibration } from './calibration.js';

/** A result below this is a poor match: most shapes of the collection have a nearer neighbour. */
export const GOOD_CLOSENESS = 0.5;

/** The share of shapes whose nearest neighbour lies within the reach. */
const WITHIN_REACH = 0.8;
/**
 * Limits on the reach, as shares of the unrelated distance. Without them, a collection of near-copies would call
 * every other relative poor, and one with no relatives at all would call unrelated shapes good.
 */
const LEAST_REACH = 0.35;
const MOST_REACH = 0.65;

/** Puts distances on a scale that people can read. */
export class Closeness {
  private readonly pairs: Calibration['pairs'];
  /** As a share of the unrelated distance, which carries over from one matching to another. */
  private readonly reach: number = NaN;
  private last: (Matching & { unrelated: number }) | undefined;

  constructor(calibration: Calibration | undefined) {
    this.pairs = calibration?.pairs ?? [];
    if (!calibration?.pairs.length) return;
    const reach = quantile(calibration.nearest, WITHIN_REACH) / this.unrelated(calibration.matching);
    this.reach = Math.min(MOST_REACH, Math.max(LEAST_REACH, reach));
  }

  of(distance: number, matching: Matching): number | null {
    if (this.pairs.length === 0) return null;
    if (distance === 0) return 1;
    const share = Math.min(1, distance / this.unrelated(matching));
    const { reach } = this;
    return share < reach
      ? 1 - ((1 - GOOD_CLOSENESS) * share) / reach
      : (GOOD_CLOSENESS * (1 - share)) / (1 - reach);
  }

  /** The median distance of random pairs. */
  private unrelated({ parts, localWeight }: Matching): number {
    if (this.last?.parts !== parts || this.last.localWeight !== localWeight) {
      const distances = this.pairs.map(({ global, local }) => global + localWeight * local[parts]);
      this.last = { parts, localWeight, unrelated: quantile(distances, 0.5) };
    }
    return this.last.unrelated;
  }
}
