import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { cli, cliJson } from '../helpers/cli.js';
import { writeMesh } from '../helpers/mesh-files.js';
import { randomShape } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

function folderWith(...names) {
  const cwd = scratch();
  names.forEach((name, seed) => writeMesh(join(cwd, name), randomShape(seed)));
  return cwd;
}

test('build names what it skips, counts other files, and refreshes from any directory', async (t) => {
  const cwd = folderWith('m/a.stl', 'm/b.obj');
  writeFileSync(join(cwd, 'm/empty.stl'), '');
  writeFileSync(join(cwd, 'm/notes.txt'), '');
  const first = await cli(['build', 'm/index', 'm', '--profile', 'rsh'], { cwd });
  t.is(first.status, 3);
  t.regex(first.stdout, /^2 added, 1 skipped in .*\nUnsupported files: 1 \.txt\.\n$/);
  t.regex(first.stderr, /skipped .*empty\.stl: the file is empty/);
  rmSync(join(cwd, 'm/empty.stl'));
  const second = await cliJson(['build', join(cwd, 'm/index')]);
  t.like(second, { status: 0, json: { added: 0, updated: 0, unchanged: 2, removed: 0, skipped: [] } });
  t.like(await cli(['build', 'm/index', '--profile', 'sil'], { cwd }), { status: 1, stdout: '' });
});

test('a first build that is mistyped or finds nothing leaves nothing behind', async (t) => {
  const cwd = folderWith('m/a.stl');
  mkdirSync(join(cwd, 'empty'));
  writeFileSync(join(cwd, 'm/notes.txt'), '');
  const cases = [
    [['absent'], /absent: cannot be read/],
    [['--files-from', 'list.txt'], /^octomatch: list.txt: no such file or directory$/m],
    [['empty'], /found no models/],
    [['m/notes.txt'], /notes.txt: its extension is not supported/],
    [['m', '--profile', 'fussed'], /fussed/],
    [['m', '--queue', 'http://x'], /not a Redis URL/],
    [[], /not an Octomatch index/],
  ];
  for (const [words, message] of cases) {
    const { status, stderr } = await cli(['build', 'new/index', ...words], { cwd });
    t.not(status, 0);
    t.regex(stderr, message);
    t.deepEqual(readdirSync(cwd), ['empty', 'm']);
  }
});

test('files from a list are remembered, and a missing one is skipped', async (t) => {
  const cwd = folderWith('a.stl', 'b c.stl', 'old/d.stl', 'unlisted.stl');
  const input = '\uFEFFa.stl\r\nb c.stl\r\n\r\nold/d.stl\r\nabsent.stl\r\n';
  const words = ['build', 'index', '--files-from', '-', '--exclude', 'old', '--profile', 'rsh'];
  const { status, json } = await cliJson(words, { cwd, input });
  t.deepEqual([status, json.added, json.skipped.map(({ path }) => path)], [3, 2, [join(cwd, 'absent.stl')]]);
  rmSync(join(cwd, 'a.stl'));
  const pruned = await cliJson(['build', 'index', '--prune', '--force'], { cwd });
  t.like(pruned, { status: 0, json: { unchanged: 1, removedIds: [join(cwd, 'a.stl')] } });
});
