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
const PASSES = 3;
/** The machine's speed drifts, so the figures that are compared are taken in turns. */
const ROUNDS = 15;

const medianBy = <T>(items: T[], valueOf: (item: T) => number): T =>
  items.toSorted((a, b) => valueOf(a) - valueOf(b))[items.length >> 1];

const [path, models, python, out] = process.argv.slice(2);
const index = await ShapeIndex.open(path, { readOnly: true });
const { models: files } = await listModels(models);
const queries = await Promise.all(
  files.map(async ({ path }) => ({ signature: (await index.extract({ path })).signature })),
);
const { found: truth } = await measureSearches(index, queries, { exact: true }, { stage: 'exact' });

/** No pass keeps anything for the next, and each reads far more than the processor's caches hold. */
async function pass(options: SearchOptions, count: number = queries.length): Promise<Measurement> {
  const job = { stage: 'search', truth: truth.slice(0, count) };
  return (await measureSearches(index, queries.slice(0, count), options, job)).measurement;
}

async function measure(options: SearchOptions, count?: number): Promise<Measurement> {
  const passes: Measurement[] = [];
  while (passes.length < PASSES) passes.push(await pass(options, count));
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
const exact = await measure({ exact: true }, SCANNED);
const swept: Measurement[] = [];
for (const recall of SWEEP_TARGETS) swept.push(await measure({ recall }));
const rounds: { ours: Measurement; theirs: Point[] }[] = [];
while (rounds.length < ROUNDS) rounds.push({ ours: await pass({}), theirs: await timeFinalists() });
close();

const { ours } = medianBy(rounds, (round) => round.ours.qps);
const [best] = rounds[0].theirs
  .map((_, i) => medianBy(rounds, ({ theirs }) => theirs[i].ms).theirs[i])
  .sort((a, b) => a.ms - b.ms);
if (!best) throw new Error(`FAISS + Numba reached a recall of ${TARGET} at no setting; widen the sweep`);
const ratios = rounds
  .map((round) => (round.ours.qps * round.theirs.find(({ name }) => name === best.name)!.ms) / 1000)
  .sort((a, b) => a - b);
const row = (name: string, { recall, ms }: Timing, ourMs?: number): string =>
  `| ${name} | ${recall.toFixed(4)}${recall < TARGET ? ' (short)' : ''} | ${(1000 / ms).toPrecision(4)} | ${ourMs ? (ms / ourMs).toFixed(2) : ''} |`;
const title = `${index.profile.name}, ${index.count.toLocaleString('en')} shapes`;
const table = [
  `${title}, ${queries.length} queries; ${cpus()[0].model}; Node ${process.versions.node}; ${peers.build}`,
  '',
  '| Search | Recall@10 | Queries a second | Octomatch is faster by |',
  '|---|---|---|---|',
  row('Octomatch', { recall: ours.recall, ms: 1000 / ours.qps }),
  row(`FAISS + Numba (${best.name})`, best, 1000 / ours.qps),
  row('Octomatch, exact', { recall: exact.recall, ms: 1000 / exact.qps }),
  row('Numba full scan', peers.fullScan, 1000 / exact.qps),
  row('Numba scan, bounded by the global term', peers.boundedScan, 1000 / exact.qps),
  '',
  `Round by round, Octomatch was ${ratios[0].toFixed(2)} to ${ratios.at(-1)!.toFixed(2)} times as fast as FAISS + Numba.`,
  '',
].join('\n');
const byTime = peers.points.toSorted((a, b) => a.ms - b.ms);
const frontier = byTime.filter((point, i) => byTime.slice(0, i).every(({ recall }) => recall < point.recall));
const points: TradeOff[] = [
  ...swept.map(({ recall, qps }) => ({ name: 'Octomatch', recall, ms: 1000 / qps })),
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
await index.close();
