// Recall and latency of library searches with other options, and of batches.
//
//   node dist/bench/searches.js <index of a corpus> <folder of query models> [count]
import { measureSearches } from '../index/bench/measure.js';
import { listModels, ShapeIndex, type SearchOptions } from '../index/index.js';

/** The patterns follow the corpus's layout of a thousand numbered files to a folder. */
const CASES: Record<string, SearchOptions> = {
  default: {},
  'k = 1': { k: 1 },
  'k = 100': { k: 100 },
  'parts 1, weight 2': { parts: 1, localWeight: 2 },
  'filter, 50%': { match: [0, 2, 4, 6, 8].map((digit) => `*${digit}-of-*`) },
  'filter, 1%': { match: '*00-of-*' },
  'filter, 0.01%': { match: '*0001-of-*' },
};
const BATCH_REPEATS = 40;

const [path, folder, count = '300'] = process.argv.slice(2);
const index = await ShapeIndex.open(path, { readOnly: true });
const models = (await listModels(folder)).models.slice(0, Number(count));
const queries = await Promise.all(models.map(({ path }) => index.extract({ path })));

console.log('| Search | Recall | p50, ms | p99, ms |\n|---|---|---|---|');
for (const [stage, options] of Object.entries(CASES)) {
  const { found: truth } = await measureSearches(index, queries, { ...options, exact: true }, { stage });
  if (truth.some((ids) => ids.length === 0)) throw new Error(`${stage} admits no shape; expected a corpus`);
  const { recall, p50Ms, p99Ms } = (await measureSearches(index, queries, options, { stage, truth }))
    .measurement;
  console.log(`| ${stage} | ${recall.toFixed(4)} | ${p50Ms.toPrecision(3)} | ${p99Ms.toPrecision(3)} |`);
}

const batch = Array.from({ length: BATCH_REPEATS }, () => queries).flat();
for (const threads of [1, undefined]) {
  const start = performance.now();
  await index.searchMany(batch, { threads });
  const rate = (1000 * batch.length) / (performance.now() - start);
  console.log(
    `searchMany of ${batch.length} on ${threads ? 'one thread' : 'all cores'}: ${rate.toFixed(0)} a second`,
  );
}
await index.close();
