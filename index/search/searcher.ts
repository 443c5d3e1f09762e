import { GraphKernel, type GraphHandle } from '../../engine/kernels/graph.js';
import { StoredFilter } from '../filter/filter.js';
import { readManifest, unlessDamaged } from '../filter/manifest.js';
import { effortFor, LEAST_K, sameMatching, type Effort } from '../filter/tuning.js';
import { slotsWhere } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import { Candidates } from './candidates.js';
import { Refiner } from './refiner.js';
import type { Neighbour, Request } from './request.js';
import { scan } from './scan.js';
import { Trace } from './trace.js';

/** Where a filter admits less than this share, most of a walk would be wasted on the others. */
const LEAST_ADMITTED_SHARE = 0.2;
/** Up to this many admitted shapes, measuring each beats scanning all summaries. */
const FEW_ADMITTED = 256;

export interface SharedGraph {
  generation: number;
  handle: GraphHandle;
}

/**
 * Finds nearest neighbours in a store. The shapes in the graph are filtered or scanned; those added since are
 * always scanned, so that they are never missed, however unlike the rest they are.
 */
export class Searcher {
  /** What the last search did. */
  readonly trace: Trace = new Trace();
  /** Set when the stored filter failed a checksum. Searches then measure every shape, until it is rebuilt. */
  filterDamaged: boolean = false;

  private readonly store: Store;
  private readonly refiner: Refiner;
  private stamps: Uint32Array | undefined;
  private filter: StoredFilter | undefined;
  private candidates: Candidates | undefined;
  /** The shapes that have no summary yet. */
  private fresh: number[] = [];
  private admitted: { mask: Uint8Array; slots: number[] } | undefined;

  constructor(store: Store) {
    this.store = store;
    this.refiner = new Refiner(store);
  }

  /** The k nearest, nearest first, in the commit that the store was last refreshed to. */
  nearest(request: Request): Neighbour[] {
    const { refiner, trace } = this;
    trace.start();
    const stamps = this.follow();
    refiner.start(request);
    const admitted = request.admit && this.admittedBy(request.admit, stamps);
    const few = admitted !== undefined && admitted.length <= FEW_ADMITTED;
    if (this.filter && !few) this.searchFilter(this.filter, request, admitted?.length);
    for (const slot of few ? admitted : this.fresh) refiner.offer(slot);
    trace.finish(refiner);
    return refiner.nearest.neighbours;
  }

  /** The graph, for thread number `thread` (from 1) to pass to `adoptGraph`. No copy is made. */
  shareGraph(thread: number): SharedGraph | undefined {
    this.follow();
    const graph = unlessDamaged(() => this.filter?.graph);
    return graph && { generation: this.filter!.generation, handle: { ...graph.handle, room: thread } };
  }

  /** Walks another thread's graph from now on, if it is still the stored one. */
  adoptGraph(shared: SharedGraph | undefined): void {
    this.store.refresh();
    this.follow();
    if (shared && this.filter?.generation === shared.generation)
      this.filter.graph = new GraphKernel(shared.handle);
  }

  /** Catches up with the store's generation. */
  private follow(): Uint32Array {
    const { stamps } = this.store;
    if (stamps === this.stamps) return stamps;
    const manifest = unlessDamaged(() => readManifest(this.store));
    if (!manifest || !this.filter?.follow(manifest)) {
      this.filter = manifest && new StoredFilter(this.store, manifest);
      this.candidates = undefined;
    }
    const summarised = this.filter?.tailGeneration ?? 0;
    this.fresh = slotsWhere(stamps, (stamp) => stamp > summarised);
    this.admitted = undefined;
    return (this.stamps = stamps);
  }

  /** Goes on without the filter, since a part of it is damaged. */
  private abandonFilter(): void {
    this.filterDamaged = true;
    this.filter = this.candidates = undefined;
    this.fresh = slotsWhere(this.store.stamps, () => true);
  }

  private admittedBy(mask: Uint8Array, stamps: Uint32Array): number[] {
    if (this.admitted?.mask !== mask)
      this.admitted = { mask, slots: slotsWhere(stamps, (_, slot) => mask[slot] !== 0) };
    return this.admitted.slots;
  }

  private searchFilter(filter: StoredFilter, request: Request, admitted: number | undefined): void {
    const { refiner } = this;
    const { stamps } = this.store;
    const { words } = request.signature;
    const done = unlessDamaged(() => {
      const effort = this.effortFor(filter, request, admitted);
      if (!effort || !this.walk(filter, request, effort)) {
        const { summariser, summaries, generation } = filter;
        scan({ summariser, summaries, generation, stamps }, words, refiner);
      }
      const { tail: summaries, tailGeneration: generation } = filter;
      if (summaries) scan({ summariser: filter.summariser, summaries, generation, stamps }, words, refiner);
      return true;
    });
    if (done) return;
    // Every shape is measured next, and a damaged signature then throws for good.
    this.abandonFilter();
    refiner.start(request);
  }

  private effortFor(
    { tuning }: StoredFilter,
    { k, recall, matching }: Request,
    admitted?: number,
  ): Effort | undefined {
    if (!sameMatching(matching, tuning.matching)) return undefined;
    if (admitted === undefined) return effortFor(tuning, k, recall);
    if (admitted < LEAST_ADMITTED_SHARE * this.store.state.count) return undefined;
    // The nearest that a filter admits lie as far out as those of a larger k.
    return effortFor(tuning, Math.max(k, LEAST_K + 1), recall);
  }

  private walk(filter: StoredFilter, request: Request, { reach, slack }: Effort): boolean {
    const { refiner, trace } = this;
    const candidates = (this.candidates ??= new Candidates(filter));
    const k = Math.max(request.k, LEAST_K);
    candidates.start(request, this.store.stamps);
    trace.lap('key');
    const found = candidates.find(k, reach, request.self);
    trace.lap('filter');
    if (!found) return false;
    candidates.measure(refiner, request.matching.parts);
    trace.lap('rank');
    candidates.refine(refiner, k, filter.tuning.slope, slack);
    trace.lap('refine');
    return (trace.usedGraph = true);
  }
}
