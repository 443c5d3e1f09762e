// The approximate half of a search: which shapes of the graph are worth the exact distance.
import type { GraphKernel, Reach } from '../../engine/kernels/graph.js';
import { FRAGMENTS } from '../../engine/profile.js';
import type { Filter } from '../filter/filter.js';
import { LEAST_K } from '../filter/tuning.js';
import { holds } from '../store/stamps.js';
import type { Refiner } from './refiner.js';
import type { Request } from './request.js';

/** Past this share of the nodes, a walk costs more than the exact scan. */
const MOST_EXPANDED = 1 / 8;
const LEAST_BUDGET = 2000;

/**
 * The slack that the candidate at `place` among the sorted estimates needs in order to be refined. As with the
 * walk's reach, the same slack goes less far in a crowd.
 */
export function slackFor(sorted: Uint32Array, place: number, k: number): number {
  return place < k || sorted[place] === sorted[k - 1]
    ? 0
    : (sorted[place] / sorted[k - 1] - 1) * Math.sqrt(Math.sqrt((place + 1) / k));
}

/** How many times the slack a query gets. Estimates are poorer for a remote one. */
export const slackFactor = (remoteness: number): number => Math.max(1, 1.6 * remoteness) ** 1.5;

/** The candidates of one search at a time. They are the first `count` rows that the kernel found. */
export class Candidates {
  count: number = 0;
  readonly kernel: GraphKernel;

  private readonly filter: Filter;
  private opened: { stamps: Uint32Array; admit: Uint8Array | undefined } | undefined;

  constructor(filter: Filter) {
    this.filter = filter;
    this.kernel = filter.graph.kernel;
  }

  /** How far the query of the last walk lies from the collection: the squared distance of its tenth nearest key. */
  get tenthDistance(): number {
    return this.kernel.nearestKeys[LEAST_K - 1];
  }

  slotAt(place: number): number {
    return this.kernel.arrays.slots[this.kernel.found[place]];
  }

  /** Sets the query, and closes the rows that are out of date or not admitted. */
  start({ signature, admit }: Request, stamps: Uint32Array): void {
    const { graph, encoder, summariser } = this.filter;
    const { kernel, generation } = graph;
    encoder.encode(signature.words, kernel.query.code);
    summariser.setQuery(signature.words, kernel);
    if (this.opened?.stamps === stamps && this.opened.admit === admit) return;
    const { slots } = kernel.arrays;
    for (let row = 0; row < slots.length; row++) {
      kernel.open[row] = holds(stamps[slots[row]], generation) && admit?.[slots[row]] !== 0 ? 1 : 0;
    }
    this.opened = { stamps, admit };
  }

  /** Walks the graph for at least k candidates other than `self`. Returns false if a scan would serve better. */
  find(k: number, reach: Reach, self: number | undefined, hidden?: number): boolean {
    const { kernel } = this;
    const budget = Math.max(LEAST_BUDGET, Math.floor(MOST_EXPANDED * kernel.handle.size.levels[0]));
    const found = kernel.walk({ k: self === undefined ? k : k + 1, budget, hidden }, reach);
    this.count = Math.max(0, found);
    for (let i = 0; self !== undefined && i < this.count; i++) {
      if (this.slotAt(i) === self) kernel.found[i] = kernel.found[--this.count];
    }
    return found >= 0;
  }

  /** Orders the candidates by their estimates, and drops those that are plainly beyond `slack`. */
  rank(parts: number, slope: number, k: number, slack: number): void {
    this.count = this.kernel.estimate(this.count, {
      parts: parts || FRAGMENTS,
      floor: this.filter.summariser.noise,
      slope,
      k,
      most: 1 + slack,
    });
  }

  /** Refines the k first of the ranked candidates, and then those within `slack`. */
  refine(refiner: Refiner, k: number, slack: number): void {
    const { estimates } = this.kernel;
    for (let place = 0; place < this.count; place++) {
      // Equal estimates stand or fall together, as calibration takes them to.
      if (slackFor(estimates, place, k) > slack && estimates[place] !== estimates[place - 1]) return;
      refiner.offer(this.slotAt(place));
    }
  }
}
