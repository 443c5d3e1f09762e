// Tries one shape of the collection as a query, and finds what each of its true neighbours needed.
import { NONE, type Reach } from '../../engine/kernels/graph.js';
import type { Matching } from '../../engine/profile.js';
import { Candidates } from '../search/candidates.js';
import { Refiner } from '../search/refiner.js';
import type { Neighbour, Request } from '../search/request.js';
import { scan } from '../search/scan.js';
import { holds } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import type { Filter } from './filter.js';
import { LEAST_K, MOST_REMOTE } from './tuning.js';

/** The reach rises by `growth` from walk to walk. Wide walks cost more, so they take longer strides. */
const REACH = { first: 0.03, growth: 1.08, wideGrowth: 1.2, most: 30 };
/** Enough to find the nearest keys. It does not grow, since the edge is not yet known. */
const SOUNDING: Reach = { reach: 1, edge: 1, mostRemote: 0 };

/** One query's candidates, and what each of its true neighbours needed. */
export interface Probe {
  /** From the edge that it was tried with. */
  remoteness: number;
  reaches: number[];
  globals: Uint32Array;
  locals: Float32Array;
  /** Where each true neighbour is among the candidates. */
  truth: number[];
}

export class Prober {
  private readonly store: Store;
  private readonly filter: Filter;
  private readonly matching: Matching;
  private readonly refiner: Refiner;
  private readonly candidates: Candidates;

  constructor(store: Store, filter: Filter, matching: Matching) {
    this.store = store;
    this.filter = filter;
    this.matching = matching;
    this.refiner = new Refiner(store);
    this.candidates = new Candidates(filter);
  }

  /** The `tenthDistance` of a node's shape among all the others. Gives nothing if it has just been changed. */
  sound(hidden: number): number | undefined {
    if (!this.start(LEAST_K, hidden)) return undefined;
    // A walk that gives up has still met near keys.
    this.candidates.find(LEAST_K, SOUNDING, undefined, hidden);
    return this.candidates.tenthDistance;
  }

  /** Tries the shape of a node against all the others. Gives nothing if it has just been changed. */
  probe(k: number, hidden: number, edge: number): Probe | undefined {
    const request = this.start(k, hidden);
    if (!request) return undefined;
    const { stamps } = this.store;
    const { graph, summariser } = this.filter;
    const { slots, twins } = graph.kernel.arrays;
    const admit = new Uint8Array(stamps.length).fill(1);
    for (let row = hidden; row !== NONE; row = twins[row]) admit[slots[row]] = 0;
    this.refiner.start({ ...request, admit });
    scan(graph, summariser, stamps, this.refiner);
    return this.widen(k, hidden, edge, this.refiner.nearest.neighbours);
  }

  /** Makes a node's shape the query, if the store still holds it. */
  private start(k: number, node: number): Request | undefined {
    const { stamps } = this.store.refresh();
    const { generation, kernel } = this.filter.graph;
    const slot = kernel.arrays.slots[node];
    if (!holds(stamps[slot], generation)) return undefined;
    const request = { signature: this.store.signature(slot), k, matching: this.matching, recall: 1 };
    this.candidates.start(request, stamps);
    return request;
  }

  /** Walks ever farther until all the true neighbours are candidates, or a search would turn to the scan. */
  private widen(k: number, hidden: number, edge: number, truth: Neighbour[]): Probe {
    const { candidates } = this;
    const { kernel } = candidates;
    const reaches: number[] = [];
    const places = new Map<number, number>();
    const growth = k > LEAST_K ? REACH.wideGrowth : REACH.growth;
    for (let reach = REACH.first; reaches.length < truth.length; reach *= growth) {
      const walked = candidates.find(k, { reach, edge, mostRemote: MOST_REMOTE }, undefined, hidden);
      places.clear();
      for (let i = 0; i < candidates.count; i++) places.set(candidates.slotAt(i), i);
      const found = walked ? truth.filter(({ slot }) => places.has(slot)).length : truth.length;
      while (reaches.length < found) reaches.push(reach);
      while (reach > REACH.most && reaches.length < truth.length) reaches.push(Infinity);
    }
    candidates.rank(this.matching.parts, 0, k, Infinity);
    return {
      remoteness: candidates.tenthDistance / edge,
      reaches,
      globals: kernel.globals.slice(0, candidates.count),
      locals: kernel.locals.slice(0, candidates.count),
      truth: truth.flatMap(({ slot }) => places.get(slot) ?? []),
    };
  }
}
