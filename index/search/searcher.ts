import { GraphKernel, type GraphHandle } from '../../engine/kernels/graph.js';
import { sameRows, StoredFilter } from '../filter/filter.js';
import { readManifest, summarisedUpTo, type StoredRows } from '../filter/manifest.js';
import { LEAST_K, MOST_K, sameMatching, stepsFor, type Step, type Tuning } from '../filter/tuning.js';
import { unlessDamaged } from '../store/record.js';
import { slotsSince, slotsWhere } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import { Candidates, slackFactor } from './candidates.js';
import { MemoryShelf } from './memory-shelf.js';
import { Refiner } from './refiner.js';
import type { Neighbour, Request } from './request.js';
import { scan } from './scan.js';
import { Trace } from './trace.js';

/** Where a filter admits less than this share, most of a walk would be wasted on the others. */
const LEAST_ADMITTED_SHARE = 0.2;
/** Up to this many admitted shapes, measuring each beats scanning all summaries. */
const FEW_ADMITTED = 256;

export interface SharedGraph {
  stored: StoredRows;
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
  private last: { tuning: Tuning; isWide: boolean; recall: number; steps: Step[] } | undefined;

  constructor(store: Store, inMemory: boolean = false) {
    this.store = store;
    this.refiner = new Refiner(store, inMemory ? new MemoryShelf(store) : undefined);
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
    trace.finish(refiner.read);
    return refiner.nearest.neighbours;
  }

  /** The graph, for thread number `thread` (from 1) to pass to `adoptGraph`. No copy is made. */
  shareGraph(thread: number): SharedGraph | undefined {
    this.follow();
    const graph = unlessDamaged(() => this.filter?.graph);
    return graph && { stored: this.filter!.manifest.graph, handle: { ...graph.kernel.handle, room: thread } };
  }

  /** Walks a graph that is already in memory from now on, if it is still the stored one. */
  adoptGraph(shared: SharedGraph | undefined): void {
    this.store.refresh();
    this.follow();
    if (!shared || !this.filter || !sameRows(shared.stored, this.filter.manifest.graph)) return;
    this.filter.graph = { generation: shared.stored.generation, kernel: new GraphKernel(shared.handle) };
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
    this.fresh = slotsSince(stamps, summarisedUpTo(manifest));
    this.admitted = undefined;
    return (this.stamps = stamps);
  }

  /** Goes on without the filter, since a part of it is damaged. */
  private abandonFilter(): void {
    this.filterDamaged = true;
    this.filter = this.candidates = undefined;
    this.fresh = slotsSince(this.store.stamps);
  }

  private admittedBy(mask: Uint8Array, stamps: Uint32Array): number[] {
    if (this.admitted?.mask !== mask)
      this.admitted = { mask, slots: slotsWhere(stamps, (_, slot) => mask[slot] !== 0) };
    return this.admitted.slots;
  }

  private searchFilter(filter: StoredFilter, request: Request, admitted: number | undefined): void {
    const { refiner } = this;
    const { stamps } = this.store;
    const done = unlessDamaged(() => {
      if (!this.walk(filter, request, admitted)) scan(filter.graph, filter.summariser, stamps, refiner);
      if (filter.tail) scan(filter.tail, filter.summariser, stamps, refiner);
      return true;
    });
    if (done) return;
    // Every shape is measured next, and a damaged signature then throws for good.
    this.abandonFilter();
    refiner.start(request);
  }

  private stepsFor(tuning: Tuning, isWide: boolean, recall: number): Step[] {
    const { last } = this;
    if (last?.tuning === tuning && last.isWide === isWide && last.recall === recall) return last.steps;
    return (this.last = { tuning, isWide, recall, steps: stepsFor(tuning, isWide, recall) }).steps;
  }

  /** Searches the graph, unless the calibration cannot vouch for the result or a scan would be quicker. */
  private walk(filter: StoredFilter, request: Request, admitted: number | undefined): boolean {
    const { refiner, trace, store } = this;
    const { tuning } = filter.manifest;
    const { matching, recall, self } = request;
    const k = Math.max(request.k, LEAST_K);
    if (k > MOST_K || !sameMatching(matching, tuning.matching)) return false;
    if (admitted !== undefined && admitted < LEAST_ADMITTED_SHARE * store.state.count) return false;
    // The nearest that a filter admits lie as far out as those of a larger k.
    const steps = this.stepsFor(tuning, k > LEAST_K || admitted !== undefined, recall);
    if (steps.length === 0) return false;

    const candidates = (this.candidates ??= new Candidates(filter));
    candidates.start(request, store.stamps);
    trace.lap('key');
    // Only a walk tells how remote the query is.
    const step = steps.find(
      (step) => candidates.find(k, step, self) && candidates.tenthDistance <= step.mostRemote * step.edge,
    );
    trace.lap('filter');
    if (!step) return false;
    trace.candidates = candidates.count;
    const slack = step.slack * slackFactor(candidates.tenthDistance / step.edge);
    candidates.rank(matching.parts, tuning.slope, k, slack);
    trace.lap('rank');
    candidates.refine(refiner, k, slack);
    trace.lap('refine');
    return (trace.usedGraph = true);
  }
}
