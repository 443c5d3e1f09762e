// Plants copies of a folder's models, one kind at a time, and counts how `findDuplicates` groups them.
//
//   node dist/bench/duplicates.js <folder> [--every N] [--only rotated,split] [--profile P] [--list] [--neighbours]
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { writeModel } from '../cli/demo/files.js';
import { formatShare } from '../cli/matches.js';
import { print, warn } from '../cli/output/print.js';
import { printTable, type Cell } from '../cli/output/table.js';
import { isModelName, loadMesh } from '../engine/formats/index.js';
import { createRandom } from '../engine/random.js';
import { findDuplicates, ShapeIndex, type DuplicateMatch } from '../index/index.js';
import { reportNeighbours } from './duplicates/neighbours.js';
import { PLANTS, type Plant } from './duplicates/plants.js';

const MATCHES: DuplicateMatch[] = ['same bytes', 'identical', 'near', 'probably other units'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: 'string', default: '1' },
    only: { type: 'string' },
    profile: { type: 'string' },
    list: { type: 'boolean' },
    neighbours: { type: 'boolean' },
  },
});
if (positionals.length !== 1) throw new Error('expected one argument: the folder of models');
const folder = realpathSync(positionals[0]);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'octomatch-duplicates-')));
const index = await ShapeIndex.create(join(scratch, 'index'), { profile: values.profile });

/** What is grouped among the models as they are. Areas are a second opinion that no alignment went into. */
async function reportOriginals(): Promise<void> {
  const { groups, shapes } = await findDuplicates(index);
  const areaOf = (id: string): number => index.get(id)!.measures!.area;
  const members = groups.flatMap(({ keep, members }) =>
    members.map((member) => ({
      ...member,
      keep: keep.id,
      areaGap: Math.abs(areaOf(member.id) / areaOf(keep.id) - 1),
    })),
  );
  const rows = MATCHES.flatMap((label) => {
    const found = members.filter(({ match }) => match === label);
    const deviations = found.map(({ deviation }) => deviation);
    const shares = [
      Math.min(...deviations),
      Math.max(...deviations),
      Math.max(...found.map(({ areaGap }) => areaGap)),
    ];
    return found.length > 0 ? [[label, found.length, ...shares.map(formatShare)]] : [];
  });
  print(`${groups.length} groups among the ${shapes} models themselves`);
  printTable(rows, {
    header: ['match', 'members', 'least deviation', 'greatest', 'greatest area difference'],
    align: 'lrrrr',
  });
  if (values.list)
    warn(
      ...members.map(({ match, deviation, id, keep }) => `${match} ${formatShare(deviation)} ${id} ${keep}`),
    );
}

async function plant({ name, same, obj, make }: Plant, originals: string[]): Promise<Cell[][]> {
  const random = createRandom(1);
  const planted = new Map<string, string>();
  for (const [i, original] of originals.entries()) {
    const mesh = await make(await loadMesh(original), random, original);
    if (!mesh) continue;
    const path = join(name, `${i}.${obj ? 'obj' : 'stl'}`);
    writeModel(scratch, { path, mesh });
    planted.set(join(scratch, path), original);
  }
  if (planted.size === 0) return [];
  await index.add([...planted.keys()].map((path) => ({ path })));

  const rows: Cell[][] = [];
  const flag = ({ rescaled: 'scaled', mirrored: 'mirrored' } as Record<string, string>)[name];
  for (const flagged of flag ? [false, true] : [false]) {
    const { groups } = await findDuplicates(index, flagged ? { [flag]: true } : {});
    const groupOf = new Map(groups.flatMap((group) => group.ids.map((id) => [id, group])));
    let [grouped, identical] = [0, 0];
    for (const [copy, original] of planted) {
      const group = groupOf.get(copy);
      const together = group !== undefined && group === groupOf.get(original);
      if (values.list && together !== (same || flagged))
        warn(`${name}: ${together ? 'grouped' : 'missed'} ${original}`);
      if (!together) continue;
      grouped++;
      const pair = group.members.filter(({ id }) => id === copy || id === original);
      if (pair.every(({ match }) => match === 'identical' || match === 'same bytes')) identical++;
    }
    rows.push([
      flagged ? `${name}, --${flag}` : name,
      planted.size,
      grouped,
      `${((100 * grouped) / planted.size).toFixed(1)}%`,
      identical,
    ]);
  }
  warn(...rows.map((row) => row.join('  ')));
  await index.remove([...planted.keys()]);
  rmSync(join(scratch, name), { recursive: true });
  return rows;
}

try {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(isModelName)
    .sort()
    .filter((_, i) => i % Number(values.every) === 0)
    .map((path) => join(folder, path));
  await index.add(paths.map((path) => ({ path })));
  await reportOriginals();

  const originals = paths.filter((path) => index.get(path));
  if (values.neighbours) await reportNeighbours(index, originals, (id) => relative(folder, id));
  const rows: Cell[][] = [];
  for (const kind of PLANTS)
    if (values.only?.split(',').includes(kind.name) ?? true) rows.push(...(await plant(kind, originals)));
  print('');
  printTable(rows, {
    header: ['copy', 'planted', 'grouped with its original', '', 'as identical'],
    align: 'lrrrr',
  });
} finally {
  await index.close();
  rmSync(scratch, { recursive: true });
}
