import { rmSync } from 'node:fs';
import test from 'ava';
import { parse } from 'csv-parse/sync';
import { cli, cliJson } from '../helpers/cli.js';
import { prism, randomShape, rotate } from '../helpers/meshes.js';
import { indexOfFiles, writeMeshes } from '../helpers/model-folders.js';

const part = randomShape(1);

test.serial('duplicates prints groups for people, programs and spreadsheets', async (t) => {
  const { paths } = writeMeshes({
    'fine.stl': prism(150),
    'coarse\x1b[2J.stl': prism(64),
    'part.stl': part,
    'turned.off': rotate(part),
  });
  const index = await indexOfFiles(t, paths.slice(0, 3));
  await index.add([{ id: '=SUM(A1)', path: paths[3] }]);

  const { json, status } = await cliJson(['duplicates', index.path]);
  t.deepEqual([status, json.groups.map(({ ids }) => ids)], [0, [paths.slice(0, 2), ['=SUM(A1)', paths[2]]]]);

  const { stdout } = await cli(['duplicates', index.path]);
  t.regex(stdout, /near +0\.0\d+% .*coarse/);
  t.regex(stdout, /same surface as the one to keep: 1 .*\n.*need a look before any is deleted: 1/);
  t.false(stdout.includes('\x1b'));

  const rows = parse((await cli(['duplicates', index.path, '--csv', '--tolerance', '0.01%'])).stdout, {
    columns: true,
  });
  t.like(rows, [
    { id: "'=SUM(A1)", match: 'keep' },
    { id: paths[2], match: 'identical', keep: "'=SUM(A1)" },
  ]);
  t.is(rows.length, 2);
});

test.serial('duplicates names a file that it could not measure, and ends with status 3', async (t) => {
  const { paths } = writeMeshes({ 'train.stl': part, 'test.stl': rotate(part) });
  const [train, other] = [await indexOfFiles(t, [paths[0]]), await indexOfFiles(t, [paths[1]])];
  rmSync(paths[0]);
  const { status, stderr } = await cli(['duplicates', train.path, '--against', other.path]);
  t.is(status, 3);
  t.regex(stderr, /train\.stl: missing on disk, so it could not be measured against .*test\.stl/);
});

test('a tolerance that lacks its percent sign is refused', async (t) => {
  t.like(await cli(['duplicates', 'any.index', '--tolerance', '0.2']), {
    status: 2,
    stderr: 'octomatch: --tolerance is "0.2"; expected a percentage from 0% to 5%\n',
  });
});

test.serial('compare explains two files, or two ids', async (t) => {
  const { paths } = writeMeshes({ 'a.stl': part, 'b.obj': rotate(part) });
  const { stdout } = await cli(['compare', ...paths, '--parts', '5']);
  t.regex(stdout, /Distance .* = global [^]*Size: b is 1 times a\nSurfaces: identical/);
  t.is(stdout.match(/dropped/g).length, 3);

  const index = await indexOfFiles(t, paths);
  const { json } = await cliJson(['compare', 'a.stl', 'b.obj', '--index', index.path]);
  t.like(json, { a: { name: paths[0] }, alignment: { match: 'identical' } });
  t.deepEqual(Object.keys(json.pairs[0]).sort(), ['a', 'b', 'distance', 'kept']);
});
