// How far a search must go for a given recall, as measured on the collection itself.
import type { Matching } from '../../engine/profile.js';

/** A search for fewer is run as one for this many: the nearest few are then all but certain. */
export const LEAST_K = 10;
/** The share of the allowed misses that the sample may show. The rest is a margin for the sample's own error. */
const MARGIN = 0.5;
/** How those misses are split between the two stages. */
const WALK_SHARE = 0.65;

/** What each true neighbour of some sample queries needed in order to be found. */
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
  /** Turns the sketches' estimate of the local term into distance. */
  slope: number;
  trials: Trial[];
}

export interface Effort {
  /** Candidates are the keys within this ratio of the k-th nearest key. */
  reach: number;
  /** Of those, the estimates within this ratio of the k-th least estimate are refined. */
  slack: number;
}

export const sameMatching = (a: Matching, b: Matching): boolean =>
  a.parts === b.parts && a.localWeight === b.localWeight;

/** The effort that gives `recall` in every trial up to the first that covers k, or nothing if none can vouch for it. */
export function effortFor({ trials }: Tuning, k: number, recall: number): Effort | undefined {
  const covering = trials.find((trial) => trial.k >= k);
  if (!covering) return undefined;
  const effort: Effort = { reach: 1, slack: 1 };
  for (const { k: trialK, count, reaches, slacks } of trials) {
    if (trialK > covering.k) break;
    const misses = MARGIN * (1 - recall) * count;
    if (misses < 1) return undefined;
    const need = (needs: number[], share: number): number =>
      needs[Math.min(Math.floor(share * misses), needs.length - 1)];
    effort.reach = Math.max(effort.reach, need(reaches, WALK_SHARE));
    effort.slack = Math.max(effort.slack, need(slacks, 1 - WALK_SHARE));
  }
  return effort;
}
