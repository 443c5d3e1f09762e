// Runs Octomatch and its peers side by side on one thread, and writes the table and the plot.
//
//   node dist/bench/peers.js <index> <folder of query models> <python> <out>
//
// The Python needs numpy, numba and faiss. The query models should not be in the index.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { SWEEP_TARGETS } from '../index/bench/bench.js';
import { tradeOffSvg, type TradeOff } from '../index/bench/chart.js';
import { measureSearches, type Measurement } from '../index/bench/measure.js';
import { listModels, ShapeIndex, type SearchOptions } from '../index/index.js';
import { startPeers, type Point, type Timing } from './peers/process.js';
import { SCANNED, writeTask } from './peers/task.js';

const TARGET = 0.99;
const NAMES = ['Octomatch', 'Octomatch in memory'];
const PASSES = 3;
/** The machine's speed drifts, so the figures that are compared are taken in turns. */
const ROUNDS = 15;

const medianBy = <T>(items: T[], valueOf: (item: T) => number): T =>
  items.toSorted((a, b) => valueOf(a) - valueOf(b))[items.length >> 1];

const [path, models, python, out] = process.argv.slice(2);
const index = await ShapeIndex.open(path, { readOnly: true });
const inMemory = await ShapeIndex.open(path, { readOnly: true, inMemory: true });
const { models: files } = await listModels(models);
const queries = await Promise.all(
  files.map(async ({ path }) => ({ signature: (await index.extract({ path })).signature })),
);
const { found: truth } = await measureSearches(index, queries, { exact: true }, { stage: 'exact' });

/** No pass keeps anything for the next, and each reads far more than the processor's caches hold. */
async function pass(
  from: ShapeIndex,
  options: SearchOptions,
  count: number = queries.length,
): Promise<Measurement> {
  const job = { stage: 'search', truth: truth.slice(0, count) };
  return (await measureSearches(from, queries.slice(0, count), options, job)).measurement;
}

async function measure(from: ShapeIndex, options: SearchOptions, count?: number): Promise<Measurement> {
  const passes: Measurement[] = [];
  while (passes.length < PASSES) passes.push(await pass(from, options, count));
  return medianBy(passes, ({ qps }) => qps);
}

mkdirSync(out, { recursive: true });
const folder = mkdtempSync(join(out, 'task-'));
await writeTask(
  folder,
  index,
  queries.map(({ signature }) => signature),
  truth,
);
const { sweep: peers, timeFinalists, close } = await startPeers(python, folder);
rmSync(folder, { recursive: true });
const both = async <T>(run: (from: ShapeIndex) => Promise<T>): Promise<T[]> => [
  await run(index),
  await run(inMemory),
];
const exact = await both((from) => measure(from, { exact: true }, SCANNED));
const swept: Measurement[][] = [];
for (const recall of SWEEP_TARGETS) swept.push(await both((from) => measure(from, { recall })));
const rounds: { ours: Measurement[]; theirs: Point[] }[] = [];
while (rounds.length < ROUNDS)
  rounds.push({ ours: await both((from) => pass(from, {})), theirs: await timeFinalists() });
close();

const ours = NAMES.map((_, i) => medianBy(rounds, (round) => round.ours[i].qps).ours[i]);
const [best] = rounds[0].theirs
  .map((_, i) => medianBy(rounds, ({ theirs }) => theirs[i].ms).theirs[i])
  .sort((a, b) => a.ms - b.ms);
if (!best) throw new Error(`FAISS + Numba reached a recall of ${TARGET} at no setting; widen the sweep`);
const timingOf = ({ recall, qps }: Measurement): Timing => ({ recall, ms: 1000 / qps });
const row = (name: string, { recall, ms }: Timing, against: Measurement[] = []): string => {
  const ratios = against.map(({ qps }) => ((ms * qps) / 1000).toFixed(2)).join(', ');
  return `| ${name} | ${recall.toFixed(4)}${recall < TARGET ? ' (short)' : ''} | ${Number((1000 / ms).toPrecision(4))} | ${ratios} |`;
};
const spreadOf = (name: string, i: number): string => {
  const ratios = rounds.map(
    (round) => (round.ours[i].qps * round.theirs.find(({ name }) => name === best.name)!.ms) / 1000,
  );
  return `${name}: ${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)} times FAISS + Numba, round by round.`;
};
const title = `${index.profile.name}, ${index.count.toLocaleString('en')} shapes`;
const table = [
  `${title}, ${queries.length} queries; ${cpus()[0].model}; Node ${process.versions.node}; ${peers.build}`,
  '',
  '| Search | Recall@10 | Queries a second | Octomatch is faster by: from the store, in memory |',
  '|---|---|---|---|',
  ...NAMES.map((name, i) => row(name, timingOf(ours[i]))),
  row(`FAISS + Numba (${best.name})`, best, ours),
  ...NAMES.map((name, i) => row(`${name}, exact`, timingOf(exact[i]))),
  row('Numba full scan', peers.fullScan, exact),
  row('Numba scan, bounded by the global term', peers.boundedScan, exact),
  '',
  ...NAMES.map(spreadOf),
  '',
].join('\n');
const byTime = peers.points.toSorted((a, b) => a.ms - b.ms);
const frontier = byTime.filter((point, i) => byTime.slice(0, i).every(({ recall }) => recall < point.recall));
const points: TradeOff[] = [
  ...NAMES.flatMap((name, i) => swept.map((measured) => ({ name, ...timingOf(measured[i]) }))),
  ...frontier.map(({ recall, ms }) => ({ name: 'FAISS + Numba', recall, ms })),
];
const name = join(out, `peers-${index.profile.name}`);
writeFileSync(`${name}.md`, table);
writeFileSync(
  `${name}.svg`,
  tradeOffSvg(
    points.filter(({ recall }) => recall >= 0.95),
    title,
  ),
);
writeFileSync(`${name}.json`, JSON.stringify({ ours, swept, exact, peers, rounds }, undefined, 1));
console.log(table);
await Promise.all([index.close(), inMemory.close()]);
