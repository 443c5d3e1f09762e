// Measures how far searches must go on this collection, by trying sample queries against the exact scan.
import type { Matching } from '../../engine/profile.js';
import { quantile } from '../../engine/quantile.js';
import { createRandom, sample } from '../../engine/random.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { slackFor } from '../search/candidates.js';
import type { Store } from '../store/store.js';
import type { Filter } from './filter.js';
import { Prober, type Probe } from './prober.js';
import { EFFORTS, LEAST_K, MOST_K, type Trial, type Tuning } from './tuning.js';

/** Larger collections can afford a larger sample, which needs less of a margin. */
const MEMBERS = { least: 200, most: 3000, share: 1 / 16 };
const WIDE_QUERIES = 25;
/** Among fewer nodes, a wide search gains nothing over the scan, and so is not tried. */
const LEAST_NODES = 2500;
/**
 * The first band ends at this quantile of remoteness, or at this many times the median. The needs of more remote
 * queries are greater, and would be lost in its average.
 */
const BAND = { share: 0.96, timesMedian: 6 };
/** Enough for a recall of 0.9 and up; a lower target gets the same. */
const KEPT_SHARE = 0.05;
/** A second band of a smaller share would allow so few misses that it asked for more effort than `EFFORTS` gives. */
const LEAST_BAND = 0.1;
/** The slopes to try, as shares of the one that gives sketches and summaries the same weight. */
const SLOPES = [0.125, 0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 4];

/** Each true neighbour's place among the candidates, and the slack that it needs there. */
function ranksOf(
  { truth, globals, locals }: Probe,
  k: number,
  slope: number,
): { place: number; slack: number }[] {
  const estimates = globals.map((global, i) => global + slope * locals[i]);
  const sorted = estimates.toSorted();
  return truth
    .map((at) => sorted.indexOf(estimates[at]))
    .map((place) => ({ place, slack: slackFor(sorted, place, k) }));
}

/** The slope at which the true neighbours that miss the first k miss them least. */
function fitSlope(probes: Probe[]): number {
  const sumOf = (part: 'globals' | 'locals'): number =>
    probes.reduce((sum, probe) => probe.truth.reduce((sum, at) => sum + probe[part][at], sum), 1);
  const even = sumOf('globals') / sumOf('locals');
  const losses = SLOPES.map((share) =>
    probes
      .flatMap((probe) => ranksOf(probe, LEAST_K, share * even))
      .reduce((loss, { place }) => loss + Math.log(Math.max(1, (place + 1) / LEAST_K)) ** 2, 0),
  );
  return even * SLOPES[losses.indexOf(Math.min(...losses))];
}

/** Probes beyond `upTo` count with their needs divided as their effort would be multiplied, or not if they would scan. */
function trialOf(k: number, probes: Probe[], slope: number, upTo: number = Infinity): Trial {
  const needsOf = (kind: 'reach' | 'slack', read: (probe: Probe) => number[]): number[] =>
    probes.flatMap((probe) => {
      const times = EFFORTS.find((times) => probe.remoteness <= times.upTo * upTo);
      return times ? read(probe).map((need) => need / times[kind]) : [];
    });
  const reaches = needsOf('reach', (probe) => probe.reaches);
  const slacks = needsOf('slack', (probe) => ranksOf(probe, k, slope).map(({ slack }) => slack));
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
  const near = members.filter(({ remoteness }) => remoteness <= edge);
  const far = members.filter(({ remoteness }) => remoteness > edge);
  const bands = (far.length > LEAST_BAND * members.length ? [near, far] : [members])
    .filter((probes) => probes.length > 0)
    .map((probes, band) => {
      const upTo = remotenessOf(band === 0 ? near : far, 1);
      return { upTo, ...trialOf(LEAST_K, probes, slope, upTo) };
    });
  return {
    matching,
    slope,
    bands,
    wide: trialOf(MOST_K, await probeMany(wideCount, MOST_K), slope),
  };
}
