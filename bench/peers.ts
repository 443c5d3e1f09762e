// Runs Octomatch and its peers side by side on one thread, and writes the table and the plot.
//
//   node dist/bench/peers.js <index> <folder of query models> <python> <out>
//
// The Python needs numpy, numba and faiss. The query models should not be in the index.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SWEEP_TARGETS } from '../index/bench/bench.js';
import { tradeOffSvg, type TradeOff } from '../index/bench/chart.js';
import { measureSearches, type Measurement } from '../index/bench/measure.js';
import { listModels, ShapeIndex, type SearchOptions } from '../index/index.js';
import { writeTask } from './peers/task.js';

const TARGET = 0.99;
const PASSES = 3;

interface Peers {
  build: string;
  points: {
    keySize: number;
    degree: number;
    candidates: number;
    refined: number;
    recall: number;
    ms: number;
  }[];
  scan: { recall: number; ms: number };
}

function runPeers(python: string, folder: string): Peers {
  const script = fileURLToPath(new URL('../../bench/peers/search.py', import.meta.url));
  // These two make OpenBLAS use slower code.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  return JSON.parse(
    execFileSync(python, ['-P', script, folder], {
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    }),
  );
}

const [path, models, python, out] = process.argv.slice(2);
const index = await ShapeIndex.open(path, { readOnly: true });
const { models: files } = await listModels(models);
const queries = await Promise.all(
  files.map(async ({ path }) => ({ signature: (await index.extract({ path })).signature })),
);
const exact = await measureSearches(index, queries, { exact: true }, { stage: 'exact' });

/** The pass of median speed. No pass keeps anything for the next, and each reads far more than the caches hold. */
async function measure(options: SearchOptions): Promise<Measurement> {
  const passes: Measurement[] = [];
  for (let pass = 0; pass < PASSES; pass++) {
    passes.push(
      (await measureSearches(index, queries, options, { stage: 'search', truth: exact.found })).measurement,
    );
  }
  return passes.sort((a, b) => a.qps - b.qps)[PASSES >> 1];
}

mkdirSync(out, { recursive: true });
const folder = mkdtempSync(join(out, 'task-'));
await writeTask(
  folder,
  index,
  queries.map(({ signature }) => signature),
  exact.found,
);
const peers = runPeers(python, folder);
rmSync(folder, { recursive: true });
const swept: Measurement[] = [];
for (const recall of SWEEP_TARGETS) swept.push(await measure({ recall }));
const ours = await measure({});

const byTime = peers.points.toSorted((a, b) => a.ms - b.ms);
const best =
  byTime.find(({ recall }) => recall >= TARGET) ?? byTime.reduce((a, b) => (b.recall > a.recall ? b : a));
const row = (name: string, recall: number, qps: number, ratio: number = 1): string =>
  `| ${name} | ${recall.toFixed(4)} | ${qps.toPrecision(4)} | ${ratio.toFixed(2)} |`;
const title = `${index.profile.name}, ${index.count.toLocaleString('en')} shapes`;
const table = [
  `${title}, ${queries.length} queries; ${cpus()[0].model}; Node ${process.versions.node}; ${peers.build}`,
  '',
  '| Search | Recall@10 | Queries a second | Ratio |',
  '|---|---|---|---|',
  row(
    `FAISS + Numba (key ${best.keySize}, M ${best.degree}, ${best.candidates} candidates, ${best.refined} refined)`,
    best.recall,
    1000 / best.ms,
  ),
  row('Octomatch', ours.recall, ours.qps, (ours.qps * best.ms) / 1000),
  row('Numba full scan', peers.scan.recall, 1000 / peers.scan.ms),
  row(
    'Octomatch, exact',
    exact.measurement.recall,
    exact.measurement.qps,
    (exact.measurement.qps * peers.scan.ms) / 1000,
  ),
  '',
].join('\n');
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
writeFileSync(`${name}.json`, JSON.stringify({ ours, swept, exact: exact.measurement, peers }, undefined, 1));
console.log(table);
await index.close();
