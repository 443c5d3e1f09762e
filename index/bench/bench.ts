import { checkInteger } from '../../engine/check.js';
import { OctomatchError } from '../../engine/errors.js';
import type { Matching } from '../../engine/profile.js';
import { createRandom, sample } from '../../engine/random.js';
import type { JobOptions } from '../progress.js';
import { checkIndex } from '../query/arguments.js';
import type { SearchOptions } from '../query/types.js';
import type { ShapeIndex } from '../shape-index.js';
import { slotsSince } from '../store/stamps.js';
import { measureSearches, type Measurement } from './measure.js';

export interface BenchOptions extends JobOptions, Partial<Matching>, Pick<SearchOptions, 'k' | 'recall'> {
  /** How many distinct shapes of the index to search with. */
  queries?: number;
  seed?: number;
  /** Also measures a range of recall targets, from few candidates to many. */
  sweep?: boolean;
}

export interface BenchReport extends Measurement {
  queries: number;
  /** The same queries with `exact`. */
  exact: Measurement;
  sweep?: (Measurement & { target: number })[];
}

export const BENCH_DEFAULTS = { queries: 500, seed: 1 } as const;
export const SWEEP_TARGETS = [0.8, 0.9, 0.95, 0.98, 0.99, 0.995];
/** Searches run before any is timed, so that the graph is loaded and the code compiled. */
const WARM_UP = { queries: 3000, ms: 2000 };

/**
 * Measures latency, and recall against the exact search, on one thread. The queries are shapes of the index,
 * each left out of its own results.
 *
 * @example
 * const { recall, p50Ms } = await benchIndex(index, { k: 10, queries: 1000 });
 */
export async function benchIndex(index: ShapeIndex, options: BenchOptions = {}): Promise<BenchReport> {
  const { k, recall, parts, localWeight, signal, onProgress } = options;
  const wanted = checkInteger('queries', options.queries ?? BENCH_DEFAULTS.queries, 1);
  const seed = checkInteger('seed', options.seed ?? BENCH_DEFAULTS.seed, 0);
  const store = checkIndex('the index', index).store.refresh();
  if (store.state.count < 2) {
    throw new OctomatchError('NOT_FOUND', `the index holds ${store.state.count} shapes; expected at least 2`);
  }
  const slots = sample(slotsSince(store.stamps), wanted + WARM_UP.queries, createRandom(seed));
  const others = slots.map((slot) => ({ id: store.entry(slot).id }));
  const queries = others.splice(0, wanted);
  await index.search(others[0] ?? queries[0], { exact: true });
  const search = { k, recall, parts, localWeight };
  const job = { signal, onProgress };

  const exact = await measureSearches(
    index,
    queries,
    { ...search, exact: true },
    { ...job, stage: 'exact search' },
  );
  const end = performance.now() + WARM_UP.ms;
  for (const query of others) if (performance.now() < end) await index.search(query, search);
  const measure = async (recall: number | undefined, stage: string): Promise<Measurement> =>
    (await measureSearches(index, queries, { ...search, recall }, { ...job, stage, truth: exact.found }))
      .measurement;

  const report: BenchReport = {
    queries: queries.length,
    ...(await measure(recall, 'searching')),
    exact: exact.measurement,
  };
  for (const target of options.sweep ? SWEEP_TARGETS : []) {
    (report.sweep ??= []).push({ target, ...(await measure(target, `recall ${target}`)) });
  }
  return report;
}
