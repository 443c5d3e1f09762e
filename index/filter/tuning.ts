// How far a search must go for a given recall, as measured on the collection itself.
import type { Reach } from '../../engine/kernels/graph.js';
import type { Matching } from '../../engine/profile.js';

/** A search for fewer is run as one for this many: the nearest few are then all but certain. */
export const LEAST_K = 10;
/** A search for more is exact. This covers the pool that re-ranking asks for. */
export const MOST_K = 160;
/** The margin for the sample's own error, in standard deviations. */
const DEVIATIONS = 4;
/** Misses come in bunches, which multiplies the variance of their count by about this share of k. */
const BUNCHING = 0.3;
/**
 * The shares of the misses that the walk and the estimate may cause. The rest is for queries from outside the
 * collection, whose walks miss up to a third more than those of its own shapes.
 */
const SHARES = { walk: 0.35, estimate: 0.55 };

/** A query of more than this remoteness from the last band is scanned: its walk would cost about as much. */
export const MOST_REMOTE = 3;

/** What the true neighbours of some sample queries needed in order to be found. */
export interface Trial {
  k: number;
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
  /** Shapes of the collection, each with its own node hidden, by rising edge. The last includes those beyond it. */
  bands: (Trial & Pick<Reach, 'edge'>)[];
  /** Some of them at larger k, up to `MOST_K`. */
  wide: Trial[];
}

export interface Step extends Reach {
  /** How far past the k-th least estimate candidates are refined. */
  slack: number;
}

type Effort = Pick<Step, 'reach' | 'slack'>;

export const sameMatching = (a: Matching, b: Matching): boolean =>
  a.parts === b.parts && a.localWeight === b.localWeight;

/** The misses m that a sample may show if its target allows `target`: m + DEVIATIONS sqrt(BUNCHING k m) = target. */
function allowedMisses(target: number, k: number): number {
  const half = (DEVIATIONS * Math.sqrt(BUNCHING * k)) / 2;
  return (Math.sqrt(half * half + target) - half) ** 2;
}

const needAfter = (needs: number[], misses: number): number =>
  needs[Math.min(Math.floor(misses), needs.length - 1)];

/** The effort that gives `recall` in every one of the trials, or nothing if one is too small to tell. */
function effortFor(trials: Trial[], recall: number): Effort | undefined {
  const effort: Effort = { reach: 0, slack: 0 };
  for (const { k, count, reaches, slacks } of trials) {
    const misses = allowedMisses((1 - recall) * count, k);
    if (misses < 1) return undefined;
    effort.reach = Math.max(effort.reach, needAfter(reaches, SHARES.walk * misses));
    effort.slack = Math.max(effort.slack, needAfter(slacks, SHARES.estimate * misses));
  }
  return Number.isFinite(effort.reach) ? effort : undefined;
}

/** The efforts to try in turn, each of which holds up to its `mostRemote`. Past the last, a search must scan. */
export function stepsFor({ bands, wide }: Tuning, isWide: boolean, recall: number): Step[] {
  const steps: Step[] = [];
  for (const band of bands) {
    const effort = effortFor(isWide ? [band, ...wide] : [band], recall);
    if (!effort) break;
    steps.push({ ...effort, edge: band.edge, mostRemote: 1 });
  }
  if (steps.length > 0) steps.at(-1)!.mostRemote = MOST_REMOTE;
  return steps;
}
