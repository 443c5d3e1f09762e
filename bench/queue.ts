// Times two queue workers against a local build on two, and then the builder alone, fed by a worker that
// answers at once with synthetic signatures. Starts its own redis-server on loopback.
//
//   node dist/bench/queue.js <folder> [--profile P] [--rounds N] [--shapes N]
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { formatCount, formatPercent } from '../cli/output/format.js';
import { print } from '../cli/output/print.js';
import { buildIndex, listModels, ShapeIndex, type Shape } from '../index/index.js';
import { Server } from '../index/queue/connection.js';
import { countProcesses } from '../index/queue/protocol.js';
import { startInstantWorker } from './build/instant-worker.js';
import { race, scratch, timeBuild } from './build/timing.js';
import { octomatch } from './http/serve.js';
import { RedisServer } from './redis-server.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    profile: { type: 'string', default: 'fused' },
    rounds: { type: 'string', default: '3' },
    shapes: { type: 'string', default: '20000' },
  },
});
if (positionals.length !== 1) throw new Error('expected one argument: the folder of models');
const [folder] = positionals;
const { profile } = values;
const count = (await listModels(folder)).models.length;

let built = '';
function build(...words: string[]): Promise<number> {
  built = scratch();
  return timeBuild([built, folder, '--profile', profile, ...words], 'added', count);
}

/** The workers are new each time, so that they are as cold as those of a local build. */
async function buildThroughQueue(url: string): Promise<number> {
  const workers = [0, 1].map(() => octomatch('worker', '--queue', url, '--workers', '1'));
  const redis = await new Server(url).connect();
  try {
    while ((await countProcesses(redis)) < workers.length) await setTimeout(50);
    return await build('--queue', url);
  } finally {
    redis.disconnect();
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
  }
}

async function shapesOf(path: string): Promise<Shape[]> {
  const index = await ShapeIndex.open(path, { readOnly: true });
  const { entries } = index.list({ limit: 1000 });
  const shapes = entries.map(({ id, measures }) => ({
    signature: index.signatureOf(id),
    measures: measures!,
  }));
  await index.close();
  return shapes;
}

async function printCeiling(url: string, total: number): Promise<void> {
  const files = scratch();
  for (let i = 0; i < total; i++) writeFileSync(join(files, `${i}.stl`), '');
  const stop = await startInstantWorker(url, await shapesOf(built));
  const started = performance.now();
  const rate = (): string => formatCount(Math.round((1000 * total) / (performance.now() - started)));
  let storing = '';
  const onProgress = ({ stage, done }: { stage: string; done: number }): void => {
    if (stage === 'extracting' && done === total) storing = rate();
  };
  await buildIndex(scratch(), [files], { profile, queue: url, onProgress }).finally(stop);
  print(
    `the builder's ceiling on ${formatCount(total)} synthetic shapes, with the instant worker on its thread:`,
    `  ${storing} shapes a second stored, ${rate()} with the filter built too`,
  );
}

const server = await new RedisServer().start();
try {
  print(`${count} files, profile ${profile}`);
  const { local, queue } = await race(Number(values.rounds), {
    local: () => build('--workers', '2'),
    queue: () => buildThroughQueue(server.url),
  });
  print(`two queue workers reach ${formatPercent(local / queue)} of the speed of two local ones`);
  await printCeiling(server.url, Number(values.shapes));
} finally {
  await server.kill();
}
