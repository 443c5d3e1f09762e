// Measures how far searches must go on this collection, by trying sample queries against the exact scan.
import type { Matching } from '../../engine/profile.js';
import { quantile } from '../../engine/quantile.js';
import { createRandom, sample } from '../../engine/random.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { slackFactor, slackFor } from '../search/candidates.js';
import type { Store } from '../store/store.js';
import type { Filter } from './filter.js';
import { Prober, type Probe } from './prober.js';
import { LEAST_K, MOST_K, MOST_REMOTE, type Trial, type Tuning } from './tuning.js';

/** Larger collections can afford a larger sample, which needs less of a margin. */
const MEMBERS = { least: 200, most: 3000, share: 1 / 16 };
/** So many of the sample are also tried at each of these k: needs are greatest where k just outgrows a cluster. */
const WIDE = { queries: 100, ks: [64, MOST_K] };
/** Among fewer nodes, a wide search gains nothing over the scan, and so is not tried. */
const LEAST_NODES = 2500;
/**
 * The first band ends at this quantile of the tenth nearest key's distance, or at this many times the median.
 * The needs of more remote queries are greater, and would be lost in its average.
 */
const BAND = { share: 0.96, timesMedian: 6 };
/** Enough for a recall of 0.9 and up; a lower target gets the same. */
const KEPT_SHARE = 0.05;
/** A second band of a smaller share would allow so few misses that it asked for more effort than remoteness gives. */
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

function trialOf(k: number, probes: Probe[], slope: number): Trial {
  const reaches = probes.flatMap((probe) => probe.reaches);
  const slacks = probes.flatMap((probe) =>
    ranksOf(probe, k, slope).map(({ slack }) => slack / slackFactor(probe.remoteness)),
  );
  const greatest = (needs: number[]): number[] =>
    Array.from(
      Float64Array.from([...needs, 0])
        .sort()
        .reverse(),
    ).slice(0, 1 + KEPT_SHARE * reaches.length);
  return { k, count: reaches.length, reaches: greatest(reaches), slacks: greatest(slacks) };
}

/** The edge of each band, given the `tenthDistance` of each sampled shape. */
function edgesOf(distances: number[]): number[] {
  const first = Math.min(quantile(distances, BAND.share), BAND.timesMedian * quantile(distances, 0.5));
  const far = distances.filter((distance) => distance > first);
  const edges = far.length > LEAST_BAND * distances.length ? [first, quantile(far, 1)] : [first];
  return edges.map((edge) => Math.max(1, edge));
}

export async function calibrate(
  store: Store,
  filter: Filter,
  matching: Matching,
  job: JobOptions,
): Promise<Tuning> {
  const prober = new Prober(store, filter, matching);
  // Drawn from nodes, so that a pile of copies counts once.
  const nodes = Uint32Array.from({ length: filter.graph.kernel.handle.size.levels[0] }, (_, node) => node);
  const size = Math.floor(Math.min(MEMBERS.most, Math.max(MEMBERS.least, MEMBERS.share * nodes.length)));
  const sampled = sample(nodes, size, createRandom(2));
  const wideCount = nodes.length < LEAST_NODES ? 0 : WIDE.queries;
  const pace = createPace(job);
  const progress = { stage: 'calibrating', done: 0, total: sampled.length + WIDE.ks.length * wideCount };

  const distances: (number | undefined)[] = [];
  for (const node of sampled) {
    distances.push(prober.sound(node));
    await pace({ ...progress });
  }
  const edges = edgesOf(distances.filter((distance) => distance !== undefined));
  /** The probes of the first `count` shapes, by band. Those that a search would scan for are left out. */
  const probeMany = async (count: number, k: number): Promise<Probe[][]> => {
    const bands: Probe[][] = edges.map(() => []);
    for (const [i, distance = Infinity] of distances.slice(0, count).entries()) {
      const band = distance <= edges[0] ? 0 : edges.length - 1;
      const probe = distance <= MOST_REMOTE * edges[band] && prober.probe(k, sampled[i], edges[band]);
      if (probe) bands[band].push(probe);
      await pace({ ...progress, done: ++progress.done });
    }
    return bands;
  };

  const members = await probeMany(sampled.length, LEAST_K);
  const slope = fitSlope(members.flat());
  const bands = members.map((probes, band) => ({ edge: edges[band], ...trialOf(LEAST_K, probes, slope) }));
  const wide: Trial[] = [];
  for (const k of WIDE.ks) wide.push(trialOf(k, (await probeMany(wideCount, k)).flat(), slope));
  return { matching, slope, bands, wide };
}
