// How far a search must go for a given recall, as measured on the collection itself.
import type { Matching } from '../../engine/profile.js';

/** A search for fewer is run as one for this many: the nearest few are then all but certain. */
export const LEAST_K = 10;
/** A search for more is exact. This covers the pool that re-ranking asks for. */
export const MOST_K = 160;
/** The margin for the sample's own error, in standard deviations. */
const DEVIATIONS = 4;
/** Misses come in bunches, which about triples the variance of their count. */
const BUNCHING = 3;
/**
 * The shares of the misses that the walk and the estimate may cause. The rest is for queries from outside the
 * collection, whose walks miss up to a third more than those of its own shapes.
 */
const SHARES = { walk: 0.35, estimate: 0.55 };

/**
 * How many times the last band's effort a query gets, by how many times as remote it is. The slightly remote are
 * mostly the collection's own kind. The others are mostly strangers, which its codes describe poorly; but a scan for
 * each would cost more than all other queries together.
 */
export const EFFORTS: Step[] = [
  { upTo: 1, reach: 1, slack: 1 },
  { upTo: 1.4, reach: 2.5, slack: 1.5 },
  { upTo: 2, reach: 8, slack: 6 },
  { upTo: 4, reach: 16, slack: 12 },
];

/** What the true neighbours of some sample queries needed in order to be found. */
export interface Trial {
  /** How many true neighbours there were. */
  count: number;
  /** The greatest needs, falling. */
  reaches: number[];
  slacks: number[];
}

export interface Tuning {
  /** It holds for this matching alone. */
  matching: Matching;
  /** Turns the sketches' estimate of the local term into the units of the summaries' bound. */
  slope: number;
  /** Shapes of the collection, each with its own node hidden, by rising remoteness. The last includes those beyond it. */
  bands: (Trial & { upTo: number })[];
  /** Some of them at `MOST_K`. */
  wide: Trial;
}

interface Effort {
  /** How far past the k-th nearest key the walk goes. */
  reach: number;
  /** How far past the k-th least estimate candidates are refined. */
  slack: number;
}

export type Step = Effort & { upTo: number };

export const sameMatching = (a: Matching, b: Matching): boolean =>
  a.parts === b.parts && a.localWeight === b.localWeight;

/** The misses m that a sample may show if its target allows `target`: m + DEVIATIONS sqrt(BUNCHING m) = target. */
function allowedMisses(target: number): number {
  const half = (DEVIATIONS * Math.sqrt(BUNCHING)) / 2;
  return (Math.sqrt(half * half + target) - half) ** 2;
}

const needAfter = (needs: number[], misses: number): number =>
  needs[Math.min(Math.floor(misses), needs.length - 1)];

/** The effort that gives `recall` in every one of the trials, or nothing if one is too small to tell. */
function effortFor(trials: Trial[], recall: number): Effort | undefined {
  const effort: Effort = { reach: 0, slack: 0 };
  for (const { count, reaches, slacks } of trials) {
    const misses = allowedMisses((1 - recall) * count);
    if (misses < 1) return undefined;
    effort.reach = Math.max(effort.reach, needAfter(reaches, SHARES.walk * misses));
    effort.slack = Math.max(effort.slack, needAfter(slacks, SHARES.estimate * misses));
  }
  return Number.isFinite(effort.reach) ? effort : undefined;
}

/** The efforts to try in turn, each with the remoteness up to which it holds. Past the last, a search must scan. */
export function stepsFor({ bands, wide }: Tuning, isWide: boolean, recall: number): Step[] {
  const steps: Step[] = [];
  for (const band of bands) {
    const effort = effortFor(isWide ? [band, wide] : [band], recall);
    if (!effort) break;
    steps.push({ reach: effort.reach, slack: effort.slack, upTo: band.upTo });
  }
  const last = steps.pop();
  if (!last) return steps;
  const { reach, slack, upTo } = last;
  const scaled = EFFORTS.map((times) => ({
    reach: times.reach * reach,
    slack: times.slack * slack,
    upTo: times.upTo * upTo,
  }));
  return [...steps, ...scaled];
}
