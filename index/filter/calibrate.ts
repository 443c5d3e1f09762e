// Measures how far searches must go on this collection, by trying sample queries against the exact scan.
import type { Matching } from '../../engine/profile.js';
import { NONE } from '../../engine/kernels/graph.js';
import { quantile } from '../../engine/quantile.js';
import { createRandom, sample } from '../../engine/random.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { Candidates, estimate } from '../search/candidates.js';
import { Refiner } from '../search/refiner.js';
import type { Neighbour, Request } from '../search/request.js';
import { scan } from '../search/scan.js';
import { holds } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import type { Filter } from './filter.js';
import { LEAST_K, MOST_K, type Trial, type Tuning } from './tuning.js';

/** Larger collections can afford a larger sample, which needs less of a margin. */
const MEMBERS = { least: 200, most: 1000, share: 1 / 16 };
const STRANGERS = 60;
const WIDE_QUERIES = 25;
/** Among fewer nodes, those two kinds of search gain nothing over the scan, and so are not tried. */
const LEAST_NODES = 2500;
const REACH = { first: 0.1, growth: 1.08, most: 30 };
/** Members count as familiar up to this quantile of remoteness, and this many times the median. */
const FAMILIAR = { share: 0.97, timesMedian: 6 };
/** Enough for a recall of 0.9 and up; a lower target gets the same. */
const KEPT_SHARE = 0.05;
/** Sketches see only a part of the local term, and ranking is best if they count for about half of it. */
const SKETCH_TRUST = 0.5;

/** One query's candidates, and what each of its true neighbours needed. */
interface Probe {
  remoteness: number;
  reaches: number[];
  bounds: Uint32Array;
  locals: Float32Array;
  /** Where each true neighbour is among the candidates, with its distance in the units of the bounds. */
  truth: { at: number; distance: number }[];
}

class Prober {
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

  /** Tries the shape of `node`, or its blend with that of `other`. Gives nothing if either has just been changed. */
  probe(k: number, node: number, other?: number): Probe | undefined {
    const { stamps } = this.store.refresh();
    const { graph, summariser } = this.filter;
    const { generation, kernel } = graph;
    const [slot, otherSlot] = [node, other ?? node].map((row) => kernel.arrays.slots[row]);
    if (!holds(stamps[slot], generation) || !holds(stamps[otherSlot], generation)) return undefined;

    const signature = this.store.signature(slot);
    const { words } = this.store.signature(otherSlot);
    for (let i = 0; i < words.length; i++) signature.words[i] = (signature.words[i] + words[i]) >> 1;
    const hidden = other === undefined ? node : NONE;
    const admit = new Uint8Array(stamps.length).fill(1);
    for (let row = hidden; row !== NONE; row = kernel.arrays.twins[row]) admit[kernel.arrays.slots[row]] = 0;

    const request: Request = { signature, k, matching: this.matching, recall: 1 };
    this.refiner.start({ ...request, admit });
    scan(graph, summariser, stamps, this.refiner);
    this.candidates.start(request, stamps);
    return this.widen(k, hidden, this.refiner.nearest.neighbours);
  }

  /** Walks ever farther until all the true neighbours are candidates, or a search would turn to the scan. */
  private widen(k: number, hidden: number, truth: Neighbour[]): Probe {
    const { candidates } = this;
    const { kernel } = candidates;
    const reaches: number[] = [];
    const places = new Map<number, number>();
    for (let reach = REACH.first; reaches.length < truth.length; reach *= REACH.growth) {
      const walked = candidates.find(k, reach, undefined, hidden);
      places.clear();
      for (let i = 0; i < candidates.count; i++) places.set(candidates.slotAt(i), i);
      const found = walked ? truth.filter(({ slot }) => places.has(slot)).length : truth.length;
      while (reaches.length < found) reaches.push(reach);
      while (reach > REACH.most && reaches.length < truth.length) reaches.push(Infinity);
    }
    candidates.measure(this.matching.parts);
    return {
      remoteness: candidates.remoteness,
      reaches,
      bounds: kernel.bounds.slice(0, candidates.count),
      locals: kernel.locals.slice(0, candidates.count),
      truth: truth
        .filter(({ slot }) => places.has(slot))
        .map(({ slot, distance }) => ({
          at: places.get(slot)!,
          distance: distance / this.filter.summariser.unit,
        })),
    };
  }
}

function fitSlope(probes: Probe[]): number {
  let exact = 0;
  let sketched = 0;
  for (const { truth, bounds, locals } of probes) {
    for (const { at, distance } of truth) {
      exact += distance - bounds[at];
      sketched += locals[at];
    }
  }
  return sketched > 0 ? (SKETCH_TRUST * exact) / sketched : 0;
}

function trialOf(k: number, probes: Probe[], slope: number): Trial {
  const reaches = probes.flatMap((probe) => probe.reaches);
  const slacks = probes.flatMap(({ truth, bounds, locals }) => {
    const estimates = locals.map((local, i) => estimate(bounds[i], local, slope));
    const kth = estimates.toSorted()[k - 1];
    return truth.map(({ at }) => (estimates[at] > kth ? estimates[at] / kth : 1));
  });
  const greatest = (needs: number[]): number[] =>
    Array.from(
      Float64Array.from([...needs, 0])
        .sort()
        .reverse(),
    ).slice(0, 1 + KEPT_SHARE * reaches.length);
  return { count: reaches.length, reaches: greatest(reaches), slacks: greatest(slacks) };
}

export async function calibrate(
  store: Store,
  filter: Filter,
  matching: Matching,
  job: JobOptions,
): Promise<Tuning> {
  const prober = new Prober(store, filter, matching);
  const random = createRandom(2);
  // Drawn from nodes, so that a pile of copies counts once.
  const nodes = Uint32Array.from({ length: filter.graph.kernel.handle.size.levels[0] }, (_, node) => node);
  const memberCount = Math.floor(
    Math.min(MEMBERS.most, Math.max(MEMBERS.least, MEMBERS.share * nodes.length)),
  );
  const [strangerCount, wideCount] = nodes.length < LEAST_NODES ? [0, 0] : [STRANGERS, WIDE_QUERIES];
  const total = Math.min(memberCount, nodes.length) + strangerCount + wideCount;
  const pace = createPace(job);
  let done = 0;
  const probeMany = async (count: number, probe: (node: number) => Probe | undefined): Promise<Probe[]> => {
    const probes: (Probe | undefined)[] = [];
    for (const node of sample(nodes, count, random)) {
      probes.push(probe(node));
      await pace({ stage: 'calibrating', done: ++done, total });
    }
    return probes.filter((found) => found !== undefined);
  };

  const members = await probeMany(memberCount, (node) => prober.probe(LEAST_K, node));
  const strangers = await probeMany(strangerCount, (node) =>
    prober.probe(LEAST_K, node, Math.floor(random() * nodes.length)),
  );
  const wide = await probeMany(wideCount, (node) => prober.probe(MOST_K, node));
  const slope = fitSlope(members);
  // A few lone shapes must not make every query familiar, since the sample says too little about such queries.
  const remoteness = members.map((probe) => probe.remoteness);
  const familiar = Math.min(
    quantile(remoteness, FAMILIAR.share),
    FAMILIAR.timesMedian * quantile(remoteness, 0.5),
  );
  return {
    matching,
    slope,
    familiar,
    members: trialOf(
      LEAST_K,
      members.filter((probe) => probe.remoteness <= familiar),
      slope,
    ),
    strangers: trialOf(LEAST_K, strangers, slope),
    wide: trialOf(MOST_K, wide, slope),
  };
}
