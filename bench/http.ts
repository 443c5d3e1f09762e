// What HTTP adds to a search by id, and a bounded load test on loopback while builds change the index.
// It indexes the models in a temporary folder, and needs Linux for the memory figures.
//   node dist/bench/http.js path/to/psb [--seconds 60] [--clients 32] [--profile fused]
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { quantile } from '../engine/quantile.js';
import { createRandom, sample } from '../engine/random.js';
import { buildIndex, ShapeIndex } from '../index/index.js';
import { octomatch, serve, type Served } from './http/serve.js';

const TIMED_SEARCHES = 3000;
const WARM_UP_SEARCHES = 3000;
/** How many models each build of the load test replaces. */
const CHANGED_MODELS = 200;
const MEMORY_SPANS = 6;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '60' },
    clients: { type: 'string', default: '32' },
    profile: { type: 'string' },
  },
});
const random = createRandom(1);
const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The two take turns on the same queries, so that both meet the same noise. The client's time counts as HTTP's. */
async function addedLatency(index: ShapeIndex, server: Served, ids: string[]): Promise<void> {
  const [library, http]: number[][] = [[], []];
  for (let i = 0; i < WARM_UP_SEARCHES + TIMED_SEARCHES; i++) {
    const id = pick(ids);
    library.push(await timed(() => index.search({ id })));
    http.push(await timed(() => server.ask('search', { id })));
  }
  const [direct, served] = [library, http].map((times) => quantile(times.slice(WARM_UP_SEARCHES), 0.5));
  console.log(`Search by id among ${index.count} shapes, median ms`);
  console.table([
    { library: rounded(direct, 3), http: rounded(served, 3), added: rounded(served - direct, 3) },
  ]);
}

/** Builds one after another, each of a folder that has been given other models. Gives how many ended. */
async function keepBuilding(
  indexPath: string,
  folder: string,
  models: string[],
  signal: AbortSignal,
): Promise<number> {
  for (let builds = 0; ; builds++) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    for (const [i, path] of sample(models, CHANGED_MODELS, random).entries()) {
      await copyFile(path, join(folder, `${i}-${basename(path)}`));
    }
    const [status] = await once(
      octomatch('build', indexPath, folder, '--prune', '--force', '--workers', '1'),
      'exit',
    );
    if (status !== 0) throw new Error(`a build ended with status ${status}`);
    if (signal.aborted) return builds + 1;
  }
}

/** Each kind of request, with its share of them all. */
function requestsFor(server: Served, ids: string[]): [string, number, () => Promise<void>][] {
  const files = sample(ids, 50, random).map((id) => ({ name: basename(id), body: readFileSync(id) }));
  const upload = ({ name, body } = pick(files)): Promise<void> => server.ask('search', { name }, body);
  return [
    ['search by id', 75, () => server.ask('search', { id: pick(ids) })],
    ['filtered search', 4, () => server.ask('search', { id: pick(ids), sizeWithin: '25%' })],
    ['search by file', 2, upload],
    ['thumbnail', 10, () => server.ask('thumbnail', { id: pick(ids) })],
    [
      'list',
      4,
      () => server.ask('shapes', { offset: String(Math.floor(random() * ids.length)), limit: '60' }),
    ],
    ['compare', 5, () => server.ask('compare', { id: pick(ids), with: pick(ids), align: 'false' })],
  ];
}

async function load(server: Served, ids: string[], signal: AbortSignal): Promise<void> {
  const kinds = requestsFor(server, ids).map(([name, share, send]) => ({
    name,
    share,
    send,
    times: [] as number[],
    failed: 0,
  }));
  const deck = kinds.flatMap((kind) => Array<typeof kind>(kind.share).fill(kind));
  const samples: ReturnType<Served['memory']>[] = [];
  const sampler = setInterval(() => samples.push(server.memory()), 250);

  async function client(): Promise<void> {
    while (!signal.aborted) {
      const kind = pick(deck);
      try {
        kind.times.push(await timed(kind.send));
      } catch (error) {
        if (kind.failed++ === 0) console.error(error);
        process.exitCode = 1;
      }
    }
  }
  await Promise.all(Array.from({ length: Number(values.clients) }, client));
  clearInterval(sampler);

  console.log(`${values.clients} clients for ${values.seconds} s, with builds running`);
  console.table(
    kinds.map(({ name, times, failed }) => ({
      name,
      answered: times.length,
      failed,
      p50Ms: rounded(quantile(times, 0.5), 1),
      p99Ms: rounded(quantile(times, 0.99), 1),
    })),
  );
  console.log(`Median private memory in MB, in each of ${MEMORY_SPANS} equal spans of the run`);
  const length = samples.length / MEMORY_SPANS;
  console.table(
    Array.from({ length: MEMORY_SPANS }, (_, i) => {
      const span = samples.slice(i * length, (i + 1) * length);
      const megabytes = (key: 'server' | 'workers'): number =>
        Math.round(
          quantile(
            span.map((each) => each[key]),
            0.5,
          ) / 1e6,
        );
      return { server: megabytes('server'), workers: megabytes('workers') };
    }),
  );
}

const scratch = mkdtempSync(join(tmpdir(), 'octomatch-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const indexPath = join(scratch, 'index');
await buildIndex(indexPath, positionals, { profile: values.profile });
const index = await ShapeIndex.open(indexPath, { readOnly: true });
const ids = index.list({ limit: index.count }).entries.map(({ id }) => id);
const server = await serve(indexPath);
try {
  await addedLatency(index, server, ids);
  const signal = AbortSignal.timeout(1000 * Number(values.seconds));
  const [builds] = await Promise.all([
    keepBuilding(indexPath, join(scratch, 'changing'), ids, signal),
    load(server, ids, signal),
  ]);
  console.log(`Builds: ${builds}, each of up to ${CHANGED_MODELS} new files`);
} finally {
  await Promise.all([server.stop(), index.close()]);
}
