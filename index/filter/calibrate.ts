// Measures how far searches must go on this collection, by trying sample queries against the exact scan.
import type { Matching } from '../../engine/profile.js';
import { NONE } from '../../engine/kernels/graph.js';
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
const FIRST_REACH = 1.1;
const REACH_STEP = 0.02;
/** Enough for a recall of 0.9 and up; a lower target gets the same. */
const KEPT_SHARE = 0.05;
/** Sketches see only a part of the local term, and ranking is best if they count for about half of it. */
const SKETCH_TRUST = 0.5;

/** One query's candidates, and what each of its true neighbours needed. */
interface Probe {
  remoteness: number;
  reaches: number[];
  globals: Float64Array;
  locals: Float32Array;
  /** Where each true neighbour is among the candidates, with its distance. */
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
    const { graph, generation, summariser, summaries } = this.filter;
    const [slot, otherSlot] = [node, other ?? node].map((row) => graph.arrays.slots[row]);
    if (!holds(stamps[slot], generation) || !holds(stamps[otherSlot], generation)) return undefined;

    const signature = this.store.signature(slot);
    const { words } = this.store.signature(otherSlot);
    for (let i = 0; i < words.length; i++) signature.words[i] = (signature.words[i] + words[i]) >> 1;
    const hidden = other === undefined ? node : NONE;
    const admit = new Uint8Array(stamps.length).fill(1);
    for (let row = hidden; row !== NONE; row = graph.arrays.twins[row]) admit[graph.arrays.slots[row]] = 0;

    const request: Request = { signature, k, matching: this.matching, recall: 1 };
    this.refiner.start({ ...request, admit });
    scan({ summariser, summaries, generation, stamps }, signature.words, this.refiner);
    this.candidates.start(request, stamps);
    return this.widen(k, hidden, this.refiner.nearest.neighbours);
  }

  /** Walks ever farther until all the true neighbours are candidates, or a search would turn to the scan. */
  private widen(k: number, hidden: number, truth: Neighbour[]): Probe {
    const { candidates } = this;
    const reaches: number[] = [];
    const placeOf = ({ slot }: Neighbour): number =>
      candidates.slots.subarray(0, candidates.count).indexOf(slot);
    let reach = FIRST_REACH;
    for (let missing = truth; ; reach += REACH_STEP * Math.max(1, 4 * (reach - 1.25))) {
      const walked = candidates.find(k, reach, undefined, hidden);
      missing = walked && reach < 10 ? missing.filter((neighbour) => placeOf(neighbour) < 0) : [];
      while (reaches.length < truth.length - missing.length) reaches.push(reach);
      if (missing.length === 0) break;
    }
    candidates.measure(this.refiner, this.matching.parts);
    return {
      remoteness: candidates.count > 0 ? candidates.remoteness : 0,
      reaches,
      globals: candidates.globals.slice(0, candidates.count),
      locals: candidates.locals.slice(0, candidates.count),
      truth: truth.map((neighbour) => ({ at: placeOf(neighbour), ...neighbour })).filter(({ at }) => at >= 0),
    };
  }
}

function fitSlope(probes: Probe[]): number {
  let exact = 0;
  let sketched = 0;
  for (const { truth, globals, locals } of probes) {
    for (const { at, distance } of truth) {
      exact += distance - globals[at];
      sketched += locals[at];
    }
  }
  return sketched > 0 ? (SKETCH_TRUST * exact) / sketched : 0;
}

function trialOf(k: number, probes: Probe[], slope: number): Trial {
  const reaches = probes.flatMap((probe) => probe.reaches);
  const slacks = probes.flatMap(({ truth, globals, locals }) => {
    const estimates = globals.map((global, i) => estimate(global, locals[i], slope));
    const kth = estimates.toSorted()[k - 1];
    return truth.map(({ at }) => (estimates[at] > kth ? estimates[at] / kth : 1));
  });
  const greatest = (needs: number[]): number[] =>
    [...needs, 1].sort((a, b) => b - a).slice(0, 1 + KEPT_SHARE * reaches.length);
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
  const nodes = Uint32Array.from({ length: filter.graph.handle.size.levels[0] }, (_, node) => node);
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
  return {
    matching,
    slope,
    familiar: Math.max(0, ...members.map(({ remoteness }) => remoteness)),
    members: trialOf(LEAST_K, members, slope),
    strangers: trialOf(LEAST_K, strangers, slope),
    wide: trialOf(MOST_K, wide, slope),
  };
}
