// Times whole builds of a collection against trimesh merely loading its files, and a build with nothing changed.
//
//   node dist/bench/build.js <folder> <python> [--profile P] [--rounds N]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { formatPercent } from '../cli/output/format.js';
import { print } from '../cli/output/print.js';
import { listModels } from '../index/index.js';
import { race, scratch, timeBuild } from './build/timing.js';

const PEER = fileURLToPath(new URL('../../bench/peers/load_meshes.py', import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { profile: { type: 'string', default: 'fused' }, rounds: { type: 'string', default: '3' } },
});
if (positionals.length !== 2)
  throw new Error('expected two arguments: the folder, and a Python with trimesh');
const [folder, python] = positionals;
const paths = (await listModels(folder)).models.map(({ path }) => path);
// So that nobody pays for a cold disk.
for (const path of paths) readFileSync(path);

/** Python's start and the import of trimesh are not counted, though our own start is. */
async function loadWithTrimesh(): Promise<number> {
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const output = execFileSync(python, ['-P', PEER], { input: paths.join('\0'), encoding: 'utf8', env });
  const [seconds, loaded] = output.split(' ').map(Number);
  if (loaded !== paths.length) throw new Error(`trimesh loaded ${loaded} files; expected ${paths.length}`);
  return seconds;
}

let index = '';
function firstBuild(workers: number): Promise<number> {
  index = scratch();
  return timeBuild(
    [index, folder, '--profile', values.profile, '--workers', `${workers}`],
    'added',
    paths.length,
  );
}

print(`${paths.length} files, profile ${values.profile}`);
const seconds = await race(Number(values.rounds), {
  trimesh: loadWithTrimesh,
  'one worker': () => firstBuild(1),
  'two workers': () => firstBuild(2),
  unchanged: () => timeBuild([index, folder], 'unchanged', paths.length),
});
const share = (first: number): string => formatPercent(seconds.unchanged / first, 2);
print(
  `one worker over trimesh: ${(seconds['one worker'] / seconds.trimesh).toFixed(2)}`,
  `two workers against one: ${(seconds['one worker'] / seconds['two workers']).toFixed(2)} times as fast`,
  `nothing changed over the first build: ${share(seconds['one worker'])} of one worker, ${share(seconds['two workers'])} of two`,
);
