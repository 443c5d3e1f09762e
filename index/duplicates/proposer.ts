// Chooses the few pairs that are worth reading from disk and measuring.
import { Comparer } from '../../engine/distance/comparer.js';
import { MATCH_DEFAULTS, UNIT_FACTORS, type MatchOptions } from '../../engine/geometry/alignment/verdict.js';
import { recipeOf } from '../../engine/profile.js';
import type { Signature } from '../../engine/signature.js';
import type { Store } from '../store/store.js';
import type { Copy } from './collect.js';
import { SizeGrid } from './size-grid.js';

/**
 * Gaps in size, at the default tolerance. The smallest need no signature, since some profiles give a turned
 * copy of a symmetric part quite another one. Only a new tessellation explains the largest.
 */
const GAPS = { moved: 2e-6, small: 0.002, usual: 0.005, large: 0.02 };
/** How far apart the signatures may lie, at a usual and at a large gap. */
const DISTANCES = { usual: 1, large: 0.2 };
/** How many of the nearest in size are considered for one shape. */
const MAX_CONSIDERED = 8;
/** How many of those are proposed, unless their sizes are those of a moved copy. */
const MAX_PROPOSED = 2;

export class Proposer {
  private readonly own: Store;
  private readonly other: Store | undefined;
  private readonly scaled: boolean;
  /** How much looser than the default the tolerance is. */
  private readonly leeway: number;
  private readonly grid: SizeGrid<Copy>;
  /** Absent if the two indexes have signatures of different recipes. */
  private readonly comparer: Comparer | undefined;

  constructor(own: Store, other: Store | undefined, { tolerance, scaled }: Required<MatchOptions>) {
    this.own = own;
    this.other = other;
    this.scaled = scaled;
    this.leeway = Math.max(1, tolerance / MATCH_DEFAULTS.tolerance);
    this.grid = new SizeGrid(this.leeway * GAPS.large, scaled);
    const comparable = !other || recipeOf(other.profile) === recipeOf(own.profile);
    this.comparer = comparable ? new Comparer(own.profile) : undefined;
  }

  /** Makes a shape one that later shapes may be copies of. */
  addKeeper(keeper: Copy): void {
    this.grid.add(keeper.measures, keeper);
  }

  /** The keepers that a shape may be a copy of, the likeliest first. */
  propose(copy: Copy): Copy[] {
    const { grid } = this;
    const { measures } = copy;
    const inOtherUnits = (this.scaled ? [] : UNIT_FACTORS)
      .flatMap((factor) => grid.near(measures, factor))
      .filter(({ item }) => !(item.measures.unit && measures.unit));
    const close = [...grid.near(measures, 1), ...inOtherUnits].sort((x, y) => x.gap - y.gap);

    const proposed: Copy[] = [];
    for (const { item, gap } of close.slice(0, MAX_CONSIDERED)) {
      if (proposed.length >= MAX_PROPOSED && gap > GAPS.moved) break;
      if (this.isLikely(copy, item, gap)) proposed.push(item);
    }
    return proposed;
  }

  private isLikely(a: Copy, b: Copy, gap: number): boolean {
    const { leeway } = this;
    if (gap <= leeway * GAPS.small) return true;
    if (gap <= leeway * GAPS.usual) return this.areWithin(a, b, leeway * DISTANCES.usual);
    return a.measures.triangles !== b.measures.triangles && this.areWithin(a, b, leeway * DISTANCES.large);
  }

  private areWithin(a: Copy, b: Copy, limit: number): boolean {
    if (!this.comparer) return true;
    const [query, other] = [this.signatureOf(a), this.signatureOf(b)];
    if (!query || !other) return false;
    return this.comparer.setQuery(query).setOther(other).distance(this.own.profile, limit) <= limit;
  }

  /** Nothing, if the shape has been removed meanwhile. */
  private signatureOf({ id, against }: Copy): Signature | undefined {
    const store = (against ? this.other! : this.own).refresh();
    const slot = store.slotOf(id);
    return slot === undefined ? undefined : store.signature(slot);
  }
}
