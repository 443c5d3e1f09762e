import {
  classmateRanks,
  MEASURE_NAMES,
  measuresOf,
  precisionsOf,
  RECALL_LEVELS,
  type RetrievalMeasures,
} from './measures.js';

/** The label of a shape that is ranked, but has no class and is never a query. */
export const UNCLASSIFIED = -1;

/** Means over queries, each counting once whatever the size of its class. */
export interface Quality extends RetrievalMeasures {
  queries: number;
  precisionRecall: { recall: number; precision: number }[];
}

/** Sums over some queries, which add up across classes and threads. */
export interface Tally {
  queries: number;
  /** In the order of `MEASURE_NAMES`. */
  measures: number[];
  /** For each recall level, the sum of the precisions and how many queries had one there. */
  precisions: number[];
  known: number[];
}

/** The shapes that can be queries: those with a classmate to find. */
export function queriesOf(labels: ArrayLike<number>): number[] {
  const all = Array.from(labels);
  const sizes = new Map<number, number>();
  for (const label of all) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return all.flatMap((label, shape) => (label !== UNCLASSIFIED && sizes.get(label)! > 1 ? [shape] : []));
}

/** How good one query's ranking is. `scores` has one for each shape, and smaller ranks first. */
export function judgeQuery(scores: ArrayLike<number>, labels: ArrayLike<number>, query: number): Tally {
  const ranks = classmateRanks(scores, labels, query);
  const measures = measuresOf(ranks, labels.length - 1);
  const precisions = precisionsOf(ranks);
  return {
    queries: 1,
    measures: MEASURE_NAMES.map((name) => measures[name]),
    precisions: precisions.map((precision) => precision || 0),
    known: precisions.map((precision) => (Number.isNaN(precision) ? 0 : 1)),
  };
}

export function addTallies(a: Tally | undefined, b: Tally): Tally {
  if (!a) return b;
  const add = (key: 'measures' | 'precisions' | 'known'): number[] => a[key].map((sum, i) => sum + b[key][i]);
  return {
    queries: a.queries + b.queries,
    measures: add('measures'),
    precisions: add('precisions'),
    known: add('known'),
  };
}

export function qualityOf({ queries, measures, precisions, known }: Tally): Quality {
  const means = MEASURE_NAMES.map((name, i) => [name, measures[i] / queries]);
  const precisionRecall = RECALL_LEVELS.flatMap((recall, i) =>
    known[i] > 0 ? [{ recall, precision: precisions[i] / known[i] }] : [],
  );
  return { ...(Object.fromEntries(means) as RetrievalMeasures), queries, precisionRecall };
}

/**
 * The mean quality of a ranking, with each shape as a query in turn.
 *
 * @example
 * const { firstTier, dcg } = judgeRanking(labels, (query) => matrix.subarray(query * n, (query + 1) * n));
 */
export function judgeRanking(
  labels: ArrayLike<number>,
  scoresOf: (query: number) => ArrayLike<number>,
): Quality {
  const tallies = queriesOf(labels).map((query) => judgeQuery(scoresOf(query), labels, query));
  return qualityOf(tallies.reduce(addTallies));
}
