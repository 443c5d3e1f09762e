// The approximate half of a search: which shapes of the graph are worth the exact distance.
import { FRAGMENTS } from '../../engine/profile.js';
import type { Filter } from '../filter/filter.js';
import { LEAST_K } from '../filter/tuning.js';
import { holds } from '../store/stamps.js';
import type { Refiner } from './refiner.js';
import type { Request } from './request.js';

/** Past this share of the nodes, a walk costs more than the exact scan. */
const MOST_EXPANDED = 1 / 8;
const LEAST_BUDGET = 400;
/** The sketches' estimate that rounding alone can give. */
const SKETCH_ROUNDING = 2;

/** The candidates of one search at a time. */
export class Candidates {
  count: number = 0;
  /** For each candidate: its slot, its exact global term, and the sketches' estimate of its local term. */
  readonly slots: Uint32Array;
  readonly globals: Float64Array;
  readonly locals: Float32Array;

  readonly filter: Filter;
  private readonly estimates: Float64Array;
  private readonly sorted: Float64Array;
  private opened: { stamps: Uint32Array; admit: Uint8Array | undefined } | undefined;

  constructor(filter: Filter) {
    const { rows } = filter.graph.handle.size;
    this.filter = filter;
    this.slots = new Uint32Array(rows);
    this.globals = new Float64Array(rows);
    this.estimates = new Float64Array(rows);
    this.sorted = new Float64Array(rows);
    this.locals = filter.graph.locals;
  }

  /** How far the query of the last walk lies from the collection: the squared distance of its tenth nearest key. */
  get remoteness(): number {
    return this.filter.graph.nearestKeys[LEAST_K - 1];
  }

  /** Sets the query, and closes the rows that are out of date or not admitted. */
  start({ signature, admit }: Request, stamps: Uint32Array): void {
    const { graph, encoder, generation } = this.filter;
    encoder.encode(signature.words, graph.query);
    if (this.opened?.stamps === stamps && this.opened.admit === admit) return;
    const { slots } = graph.arrays;
    for (let row = 0; row < slots.length; row++) {
      graph.open[row] = holds(stamps[slots[row]], generation) && admit?.[slots[row]] !== 0 ? 1 : 0;
    }
    this.opened = { stamps, admit };
  }

  /** Walks the graph for at least k candidates other than `self`. Returns false if a scan would serve better. */
  find(k: number, reach: number, self: number | undefined, hidden?: number): boolean {
    const { graph } = this.filter;
    const budget = Math.max(LEAST_BUDGET, Math.floor(MOST_EXPANDED * graph.handle.size.levels[0]));
    const found = graph.walk({ k: self === undefined ? k : k + 1, reach, budget, hidden });
    let count = 0;
    for (let i = 0; i < found; i++) {
      const row = graph.found[i];
      const slot = graph.arrays.slots[row];
      if (slot === self) continue;
      graph.found[count] = row;
      this.slots[count++] = slot;
    }
    this.count = count;
    return found >= 0;
  }

  /** Fills `globals` and `locals`. */
  measure(refiner: Refiner, parts: number): void {
    this.filter.graph.estimateLocals(this.count, parts || FRAGMENTS);
    for (let i = 0; i < this.count; i++) this.globals[i] = refiner.global(this.slots[i], Infinity);
  }

  /** Refines the k candidates of least estimate, and then all within `slack` times the k-th. */
  refine(refiner: Refiner, k: number, slope: number, slack: number): void {
    const { count, slots, globals, estimates, sorted } = this;
    for (let i = 0; i < count; i++) sorted[i] = estimates[i] = estimate(globals[i], this.locals[i], slope);
    const kth = sorted.subarray(0, count).sort()[k - 1];
    for (let i = 0; i < count; i++) if (estimates[i] <= kth) refiner.finish(slots[i], globals[i]);
    const last = slack * kth;
    for (let i = 0; i < count; i++) {
      if (estimates[i] > kth && estimates[i] <= last) refiner.finish(slots[i], globals[i]);
    }
  }
}

/** A number that ranks candidates almost as the distance does. */
export function estimate(global: number, local: number, slope: number): number {
  return global + slope * Math.max(local, SKETCH_ROUNDING);
}
