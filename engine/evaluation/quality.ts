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

export interface QueryQuality extends RetrievalMeasures {
  precisions: number[];
}

/** Means over queries, each counting once whatever the size of its class. */
export interface Quality extends RetrievalMeasures {
  queries: number;
  precisionRecall: { recall: number; precision: number }[];
}

/** The shapes that can be queries: those with a classmate to find. */
export function queriesOf(labels: ArrayLike<number>): number[] {
  const all = Array.from(labels);
  const sizes = new Map<number, number>();
  for (const label of all) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return all.flatMap((label, shape) => (label !== UNCLASSIFIED && sizes.get(label)! > 1 ? [shape] : []));
}

/** How good one query's ranking is. `scores` has one for each shape, and smaller ranks first. */
export function judgeQuery(
  scores: ArrayLike<number>,
  labels: ArrayLike<number>,
  query: number,
): QueryQuality {
  const ranks = classmateRanks(scores, labels, query);
  return { ...measuresOf(ranks, labels.length - 1), precisions: precisionsOf(ranks) };
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function meanQuality(queries: QueryQuality[]): Quality {
  const measures = MEASURE_NAMES.map((name) => [name, mean(queries.map((query) => query[name]))]);
  const precisionRecall = RECALL_LEVELS.flatMap((recall, level) => {
    const known = queries.map(({ precisions }) => precisions[level]).filter((value) => !Number.isNaN(value));
    return known.length > 0 ? [{ recall, precision: mean(known) }] : [];
  });
  return { ...(Object.fromEntries(measures) as RetrievalMeasures), queries: queries.length, precisionRecall };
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
  return meanQuality(queriesOf(labels).map((query) => judgeQuery(scoresOf(query), labels, query)));
}
