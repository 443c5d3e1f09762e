import { quantile } from '../../engine/quantile.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import type { Query, SearchOptions } from '../query/types.js';
import { STAGES, type Stage } from '../search/trace.js';
import type { ShapeIndex } from '../shape-index.js';

export interface Measurement {
  /** The share of the exact search's results that were found. */
  recall: number;
  p50Ms: number;
  p95Ms: number;
  p99Ms: number;
  /** Queries a second on one thread. */
  qps: number;
  /** The mean time in each stage. `other` is checking the query and reading the results' entries. */
  stagesMs: Record<Stage | 'other', number>;
  /** The mean number of shapes that the graph proposed, and of those that were measured exactly. */
  candidates: number;
  refined: number;
}

/** The ids that each query found. */
export type Found = string[][];

export function recallOf(found: Found, truth: Found): number {
  const hits = truth.flatMap((ids, i) => {
    const results = new Set(found[i]);
    return ids.map((id) => results.has(id));
  });
  return hits.length === 0 ? 1 : hits.filter(Boolean).length / hits.length;
}

/** Runs each query once through the public call. Without `truth`, the results are taken to be exact. */
export async function measureSearches(
  index: ShapeIndex,
  queries: Query[],
  options: SearchOptions,
  { truth, stage, ...job }: JobOptions & { truth?: Found; stage: string },
): Promise<{ measurement: Measurement; found: Found }> {
  const { trace } = index.searcher;
  const count = queries.length;
  const pace = createPace(job);
  const times: number[] = [];
  const found: Found = [];
  const stagesMs = { key: 0, filter: 0, rank: 0, refine: 0, scan: 0, other: 0 };
  let [candidates, refined, totalMs] = [0, 0, 0];
  for (const query of queries) {
    const start = performance.now();
    const results = await index.search(query, options);
    const ms = performance.now() - start;
    times.push(ms);
    totalMs += ms;
    found.push(results.map(({ id }) => id));
    for (const name of STAGES) stagesMs[name] += trace.ms[name] / count;
    candidates += trace.candidates / count;
    refined += trace.refined / count;
    await pace({ stage, done: times.length, total: count });
  }
  stagesMs.other = STAGES.reduce((rest, name) => rest - stagesMs[name], totalMs / count);
  const [p50Ms, p95Ms, p99Ms] = [0.5, 0.95, 0.99].map((share) => quantile(times, share));
  const recall = recallOf(found, truth ?? found);
  const qps = (1000 * count) / totalMs;
  return { measurement: { recall, p50Ms, p95Ms, p99Ms, qps, stagesMs, candidates, refined }, found };
}
