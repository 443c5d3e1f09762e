import { rmSync } from 'node:fs';
import test from 'ava';
import { compare, extractShape, getProfile } from 'octomatch';
import { toStl } from '../../helpers/mesh-files.js';
import { mirror, randomShape, rotate, scale } from '../../helpers/meshes.js';
import { indexOfFiles, writeMeshes } from '../../helpers/model-folders.js';

const part = randomShape(1);
const here = { inProcess: true };

test('a file and the bytes of its turned copy are identical', async (t) => {
  const [path] = writeMeshes({ 'part.off': part }).paths;
  const result = await compare({ path }, { bytes: toStl(rotate(part)), name: 'turned.stl' });
  t.like(result, {
    a: { name: path },
    b: { name: 'turned.stl' },
    alignment: { match: 'identical', scale: 1 },
  });
  t.true(result.distance < 0.08);
});

test('the terms add up to the distance, and the dropped pairs are the worst', async (t) => {
  const options = { ...here, parts: 5, localWeight: 2 };
  const { distance, global, local, pairs, alignment } = await compare(
    { mesh: part },
    { mesh: randomShape(2) },
    options,
  );
  t.is(distance, global + 2 * local);
  t.deepEqual(
    pairs.map(({ kept }) => kept),
    [true, true, true, true, true, false, false, false],
  );
  t.like(alignment, { match: null, scale: 1, mirrored: false });
  t.true(alignment.deviation > 0.02);
});

test('a rescaled or mirrored copy is named as one', async (t) => {
  const doubled = await compare({ mesh: part }, { mesh: scale(part, 2) }, here);
  t.is(doubled.alignment.match, 'rescaled');
  t.true(Math.abs(doubled.sizeRatio - 2) < 1e-5 && Math.abs(doubled.alignment.scale - 0.5) < 1e-5);
  t.is((await compare({ mesh: part }, { mesh: mirror(part) }, here)).alignment.match, 'mirrored');
});

test('a shape that is given is not extracted again', async (t) => {
  const shape = extractShape(randomShape(2), getProfile('rsh'));
  const result = await compare({ mesh: part, shape }, { mesh: randomShape(2) }, { ...here, profile: 'rsh' });
  t.is(result.distance, 0);
});

test('ids give the distance of a search, and no alignment once a file is gone', async (t) => {
  const { paths } = writeMeshes({ 'a.stl': part, 'b.stl': randomShape(2) });
  const index = await indexOfFiles(t, paths);
  const [a, b] = paths.map((id) => ({ id }));
  const [{ distance }] = await index.search(a);
  t.like(await compare(a, b, { ...here, index }), { distance, alignment: { match: null } });
  rmSync(paths[1]);
  t.like(await compare(a, b, { ...here, index }), { distance, b: { status: 'missing' }, alignment: null });
  await t.throwsAsync(compare(a, { id: 'nothing' }, { index }), { code: 'NOT_FOUND' });
  await t.throwsAsync(compare(a, b), { code: 'INVALID_ARGUMENT' });
});
