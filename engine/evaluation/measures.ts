// The retrieval measures of the Princeton Shape Benchmark (Shilane, Min, Kazhdan and Funkhouser, SMI 2004).
// Each depends only on the ranks at which the query's classmates come back.

/** Fractions from 0 to 1, where 1 is best. C is the number of the query's classmates. */
export interface RetrievalMeasures {
  /** Whether the first result is a classmate. */
  nn: number;
  /** The share of the classmates among the first C results, also called R-precision. */
  firstTier: number;
  /** The same among the first 2C. */
  secondTier: number;
  /** The harmonic mean of precision and recall over the first 32 results. */
  e: number;
  /** Discounted cumulative gain: 1 for a classmate at rank 1, then 1 / log2(rank), over the best possible sum. */
  dcg: number;
}

export const MEASURE_NAMES = ['nn', 'firstTier', 'secondTier', 'e', 'dcg'] as const;

/** What tables call them, in the same order. */
export const MEASURE_TITLES = ['NN', 'First tier', 'Second tier', 'E', 'DCG'];

/** The recalls at which precision is given: 0.05 to 1. */
export const RECALL_LEVELS = Array.from({ length: 20 }, (_, i) => (i + 1) / 20);

const E_RANK = 32;

/**
 * The ranks of the query's classmates, counted from 1, in rising order. The query itself is not ranked.
 * A classmate ranks after every stranger that it ties with, so that no order of the files can flatter a result.
 *
 * @param scores One for each shape; smaller ranks first.
 * @param labels Each shape's class.
 */
export function classmateRanks(
  scores: ArrayLike<number>,
  labels: ArrayLike<number>,
  query: number,
): Uint32Array {
  const label = labels[query];
  const found: number[] = [];
  for (let i = 0; i < labels.length; i++) if (labels[i] === label && i !== query) found.push(scores[i]);
  const classmates = Float64Array.from(found).sort();
  const last = classmates[classmates.length - 1];

  // Counting the strangers that fall before each classmate spares sorting the whole collection.
  const ranks = new Uint32Array(classmates.length);
  for (let i = 0; i < labels.length; i++) {
    const score = scores[i];
    if (!(score <= last) || labels[i] === label) continue;
    let low = 0;
    for (let high = classmates.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (classmates[middle] < score) low = middle + 1;
      else high = middle;
    }
    ranks[low]++;
  }
  for (let i = 0, rank = 0; i < ranks.length; i++) ranks[i] = rank += ranks[i] + 1;
  return ranks;
}

const gain = (rank: number): number => (rank === 1 ? 1 : 1 / Math.log2(rank));

/**
 * The measures of one query.
 *
 * @param ranks From `classmateRanks`; at least one.
 * @param ranked How many shapes were ranked.
 */
export function measuresOf(ranks: Uint32Array, ranked: number): RetrievalMeasures {
  const within = (limit: number): number => ranks.findLastIndex((rank) => rank <= limit) + 1;
  const classmates = ranks.length;
  const shown = Math.min(E_RANK, ranked);
  let gained = 0;
  let possible = 0;
  for (let i = 0; i < classmates; i++) {
    gained += gain(ranks[i]);
    possible += gain(i + 1);
  }
  return {
    nn: within(1),
    firstTier: within(classmates) / classmates,
    secondTier: within(2 * classmates) / classmates,
    e: (2 * within(shown)) / (shown + classmates),
    dcg: gained / possible,
  };
}

/**
 * Precision at each of `RECALL_LEVELS`, interpolated linearly between classmates. It is NaN at a recall
 * below that of the first classmate, where a small class has no precision to give.
 */
export function precisionsOf(ranks: Uint32Array): number[] {
  const precisionAt = (found: number): number => found / ranks[found - 1];
  return RECALL_LEVELS.map((_, level) => {
    const found = ((level + 1) * ranks.length) / RECALL_LEVELS.length;
    if (found < 1) return NaN;
    const share = found % 1;
    return (1 - share) * precisionAt(Math.floor(found)) + share * precisionAt(Math.ceil(found));
  });
}
