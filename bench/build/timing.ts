import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { STATUS } from '../../cli/exit.js';
import { print } from '../../cli/output/print.js';
import { printTable } from '../../cli/output/table.js';
import { octomatch } from '../http/serve.js';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'octomatch-bench-')));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

/** A new empty folder, removed at exit. */
export const scratch = (): string => mkdtempSync(join(home, 'run-'));

/** The seconds of a whole `octomatch build`, start-up included. It must report `count` files as `expected`. */
export async function timeBuild(
  words: string[],
  expected: 'added' | 'unchanged',
  count: number,
): Promise<number> {
  const started = performance.now();
  const child = octomatch('build', ...words, '--json');
  const [output, [status]] = await Promise.all([child.stdout!.toArray(), once(child, 'exit')]);
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0 && status !== STATUS.skipped) throw new Error(`the build ended with status ${status}`);
  const report = JSON.parse(Buffer.concat(output).toString());
  const found = report[expected] + report.skipped.length;
  if (found !== count)
    throw new Error(`the build has ${found} files ${expected} or skipped; expected ${count}`);
  return seconds;
}

/** Runs the jobs in turn, round after round, so that a slow spell hits all alike. Prints and gives the medians. */
export async function race<Name extends string>(
  rounds: number,
  jobs: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(jobs) as Name[];
  const times = names.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, name] of names.entries()) times[i].push(await jobs[name]());
  }
  const spreads = times.map((all) => [all.sort((a, b) => a - b)[all.length >> 1], all[0], all.at(-1)!]);
  print(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}, ${rounds} rounds`);
  printTable(
    names.map((name, i) => [name, ...spreads[i].map((seconds) => seconds.toFixed(3))]),
    { header: ['seconds', 'median', 'least', 'most'], align: 'lrrr' },
  );
  return Object.fromEntries(names.map((name, i) => [name, spreads[i][0]])) as Record<Name, number>;
}
