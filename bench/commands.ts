// Times whole commands, each in a new process, on a small index and on a large one.
//
//   node dist/bench/commands.js <small index> <large index> <model in neither>
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quantile } from '../engine/quantile.js';
import { ShapeIndex } from '../index/index.js';

const MAIN = fileURLToPath(new URL('../cli/main.js', import.meta.url));
const [small, large, model] = process.argv.slice(2);

function timed(...words: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, [MAIN, ...words], { stdio: 'ignore' });
  return performance.now() - start;
}

/** Each command's times on one index, in milliseconds. The slow ones run once. */
async function timeAll(path: string): Promise<Record<string, number[]>> {
  const index = await ShapeIndex.open(path, { readOnly: true });
  const { id } = index.store.refresh().label(0);
  await index.close();
  const times: Record<string, number[]> = {};
  const time = (name: string, ...words: string[]): number => (times[name] ??= []).push(timed(...words));
  for (let round = 0; round < 7; round++) {
    time('info', 'info', path);
    time('query a file', 'query', path, model);
    time('query --id', 'query', path, '--id', id);
    for (const flags of [['--exact'], ['--rerank'], ['--match', '*7*'], ['--size-within', '20%']]) {
      time(`query a file ${flags[0]}`, 'query', path, model, ...flags);
    }
    time('build, adding one file', 'build', path, model);
    time('remove one shape', 'remove', path, model);
  }
  timed('build', path, '--forget', model);
  const scratch = mkdtempSync(join(tmpdir(), 'octomatch-bench-'));
  time('build, nothing changed', 'build', path);
  time('verify', 'verify', path);
  time('backup', 'backup', path, join(scratch, 'copy'));
  time('export', 'export', path, join(scratch, 'export'));
  time('import', 'import', join(scratch, 'imported'), join(scratch, 'export'));
  rmSync(scratch, { recursive: true });
  return times;
}

const [few, many] = [await timeAll(small), await timeAll(large)];
console.log('| Command | Small, ms | Large, ms | Ratio |\n|---|---|---|---|');
for (const name of Object.keys(few)) {
  const [a, b] = [few, many].map((times) => quantile(times[name], 0.5));
  console.log(`| ${name} | ${a.toFixed(0)} | ${b.toFixed(0)} | ${(b / a).toFixed(2)} |`);
}
