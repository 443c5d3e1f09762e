import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ShapeIndex } from 'octomatch';
import { getProfile } from '#dist/engine/profiles.js';
import { extractShape } from '#dist/engine/extract.js';
import { cli, cliJson } from '../helpers/cli.js';
import { randomShape } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

async function indexOf(ids) {
  const profile = getProfile('sil');
  const index = await ShapeIndex.create(scratch(), { profile });
  index.store.write((writer) =>
    ids.forEach((id, i) => writer.put({ id }, extractShape(randomShape(i), profile).signature)),
  );
  await index.close();
  return index.path;
}

test('info gives the count and the profile', async (t) => {
  const path = await indexOf(['a', 'b']);
  t.like((await cliJson(['info', path])).json, { count: 2, profile: 'sil' });
  t.regex((await cli(['info', path])).stdout, /^Shapes +2$/m);
});

test('a path that is no index gets one line, and is not created', async (t) => {
  const path = join(scratch(), 'typo', 'parts.index');
  for (const args of [
    ['info', path],
    ['remove', path, 'a'],
    ['defaults', path, '--parts', 3],
  ]) {
    const { status, stderr } = await cli(args);
    t.is(status, 1);
    t.regex(stderr, /^octomatch: .*parts\.index.*\n$/);
  }
  t.false(existsSync(join(path, '..')));
});

test('remove takes ids and their endings, and names what it did not find', async (t) => {
  const path = await indexOf(['12.10', '12.1', 'left/arm.stl']);
  t.like(await cliJson(['remove', path, '12.10', 'arm.stl', 'left/arm.stl', 'leg.stl']), {
    status: 3,
    stderr: 'skipped leg.stl: no shape has this id\n',
    json: { removed: 2, ids: ['12.10', 'left/arm.stl'], count: 1 },
  });
});

test('a name that fits two shapes stops remove before it changes anything', async (t) => {
  const path = await indexOf(['left/arm.stl', 'right/arm.stl', 'leg.stl']);
  t.is((await cli(['remove', path, 'leg.stl', 'arm.stl'])).status, 2);
  t.is((await cliJson(['info', path])).json.count, 3);
});

test('defaults are set one at a time, kept, and reset', async (t) => {
  const path = await indexOf(['a', 'b']);
  const { parts, localWeight } = getProfile('sil');
  t.deepEqual((await cliJson(['defaults', path, '--parts', 0])).json, { parts: 0, localWeight });
  await cli(['defaults', path, '--local-weight', 0.25]);
  t.is((await cli(['defaults', path])).stdout, '--parts 0 --local-weight 0.25\n');
  t.deepEqual((await cliJson(['defaults', path, '--reset'])).json, { parts, localWeight });
});
