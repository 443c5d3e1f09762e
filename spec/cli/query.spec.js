import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'ava';
import { parse } from 'csv-parse/sync';
import { buildIndex } from 'octomatch';
import { cli, cliJson } from '../helpers/cli.js';
import { writeMesh } from '../helpers/mesh-files.js';
import { box, scale, sphere } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

const cwd = scratch();
const names = ({ results }) => results.map(({ id }) => basename(id));

test.before(async () => {
  const meshes = {
    '=a.stl': box(40, 20, 5),
    'b.stl': box(41, 20, 5),
    'c.stl': box(80, 40, 14),
    'd.stl': box(90, 9, 8),
  };
  for (const [name, mesh] of Object.entries(meshes)) writeMesh(join(cwd, 'models', name), mesh);
  writeMesh(join(cwd, 'inches.stl'), scale(box(40, 20, 5), 1 / 25.4));
  writeMesh(join(cwd, 'ball.stl'), sphere());
  await buildIndex(join(cwd, 'index'), [join(cwd, 'models')], { profile: 'dsr', workers: 1 });
});

test('files and ids are answered in order, and one that fails is skipped', async (t) => {
  const args = ['query', 'index', 'inches.stl', 'gone.stl', '--id', 'models/b.stl', '--id', 'c.stl', '-k', 2];
  const { status, stderr, lines } = await cliJson(args, { cwd });
  t.deepEqual(
    lines.map(({ query }) => query),
    ['inches.stl', 'models/b.stl', 'c.stl'],
  );
  t.deepEqual([names(lines[0]), names(lines[1])[0]], [['=a.stl', 'b.stl'], '=a.stl']);
  t.is(status, 3);
  t.regex(stderr, /^skipped gone.stl: cannot be read/m);
});

test('the table gives sizes, and says when no match is good', async (t) => {
  const { stdout } = await cli(['query', 'index', 'ball.stl'], { cwd });
  t.regex(stdout, /\d% +40 x 20 x 5 +\S+=a.stl\b/);
  t.regex(stdout, /No good match/);
  t.notRegex((await cli(['query', 'index', 'inches.stl'], { cwd })).stdout, /No good match/);
});

test('attached metadata and size filter the results, and CSV keeps formulas as text', async (t) => {
  writeFileSync(join(cwd, 'parts.csv'), 'file;material\nb;=steel\nc;=steel\ngone;brass\n');
  t.like(await cliJson(['metadata', 'index', 'parts.csv'], { cwd }), { status: 3, json: { updated: 2 } });
  const filters = ['--units', 'in', '--size-within', '5%', '--where', 'material!=', '--csv'];
  const rows = parse((await cli(['query', 'index', 'inches.stl', ...filters], { cwd })).stdout, {
    columns: true,
  });
  t.is(rows.length, 1);
  t.like(rows[0], { rank: '1', length: '41', material: "'=steel", note: '' });
});

test('an index that went through export and import answers the same', async (t) => {
  t.is((await cliJson(['export', 'index', 'exported'], { cwd })).json.exported, 4);
  t.is((await cliJson(['import', 'copy', 'exported'], { cwd })).json.added, 4);
  const distances = async (index) =>
    (await cliJson(['query', index, '--id', 'd.stl'], { cwd })).json.results.map(({ id, distance }) => [
      id,
      distance,
    ]);
  t.deepEqual(await distances('copy'), await distances('index'));
});

test('a lone failure has status 1, and wrong usage status 2', async (t) => {
  t.like(await cli(['query', 'index', '--id', 'gone'], { cwd }), { status: 1, stdout: '' });
  t.like(await cli(['query', 'index'], { cwd }), { status: 2, stdout: '' });
});
