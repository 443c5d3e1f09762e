// Measures how far searches must go on this collection, by trying sample queries against the exact scan.
import type { Matching } from '../../engine/profile.js';
import { NONE } from '../../engine/kernels/graph.js';
import { quantile } from '../../engine/quantile.js';
import { createRandom, sample } from '../../engine/random.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { Candidates, estimate, slackFor } from '../search/candidates.js';
import { Refiner } from '../search/refiner.js';
import type { Neighbour, Request } from '../search/request.js';
import { scan } from '../search/scan.js';
import { holds } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import type { Filter } from './filter.js';
import { LEAST_K, MOST_K, type Trial, type Tuning } from './tuning.js';

/** Larger collections can afford a larger sample, which needs less of a margin. */
const MEMBERS = { least: 200, most: 1000, share: 1 / 16 };
const WIDE_QUERIES = 25;
/** Among fewer nodes, a wide search gains nothing over the scan, and so is not tried. */
const LEAST_NODES = 2500;
const REACH = { first: 0.1, growth: 1.08, most: 30 };
/**
 * The first band ends at this quantile of remoteness, or at this many times the median. The needs of more remote
 * queries are greater, and would be lost in its average.
 */
const BAND = { share: 0.96, timesMedian: 6 };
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

  /** Tries the shape of a node against all the others. Gives nothing if it has just been changed. */
  probe(k: number, hidden: number): Probe | undefined {
    const { stamps } = this.store.refresh();
    const { graph, summariser } = this.filter;
    const { generation, kernel } = graph;
    const slot = kernel.arrays.slots[hidden];
    if (!holds(stamps[slot], generation)) return undefined;

    const signature = this.store.signature(slot);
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
      remoteness: candidates.count > 0 ? candidates.remoteness : 0,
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
    const sorted = estimates.toSorted();
    return truth.map(({ at }) => slackFor(sorted, sorted.indexOf(estimates[at]), k));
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
  const wideCount = nodes.length < LEAST_NODES ? 0 : WIDE_QUERIES;
  const total = Math.min(memberCount, nodes.length) + wideCount;
  const pace = createPace(job);
  let done = 0;
  const probeMany = async (count: number, k: number): Promise<Probe[]> => {
    const probes: (Probe | undefined)[] = [];
    for (const node of sample(nodes, count, random)) {
      probes.push(prober.probe(k, node));
      await pace({ stage: 'calibrating', done: ++done, total });
    }
    return probes.filter((found) => found !== undefined);
  };

  const members = await probeMany(memberCount, LEAST_K);
  const slope = fitSlope(members);
  const remotenessOf = (probes: Probe[], share: number): number =>
    quantile(
      probes.map(({ remoteness }) => remoteness),
      share,
    );
  const edge = Math.min(remotenessOf(members, BAND.share), BAND.timesMedian * remotenessOf(members, 0.5));
  const bands = [
    members.filter(({ remoteness }) => remoteness <= edge),
    members.filter(({ remoteness }) => remoteness > edge),
  ]
    .filter((probes) => probes.length > 0)
    .map((probes) => ({ upTo: remotenessOf(probes, 1), ...trialOf(LEAST_K, probes, slope) }));
  return { matching, slope, bands, wide: trialOf(MOST_K, await probeMany(wideCount, MOST_K), slope) };
}
