import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'ava';
import { ShapeIndex } from 'octomatch';
import { idOf, indexOfSignatures } from '../../helpers/indexes.js';
import { writeMesh } from '../../helpers/mesh-files.js';
import { mirror, randomShape, rotate, scale, subdivide } from '../../helpers/meshes.js';
import { scratch } from '../../helpers/scratch.js';
import { familySignatures, plainProfile } from '../../helpers/signatures.js';

test('hundreds of copies become one result, and there are still k', async (t) => {
  const distinct = familySignatures(plainProfile, { count: 40 });
  const index = await indexOfSignatures(t, plainProfile, [...distinct, ...Array(300).fill(distinct[0])]);
  const results = await index.search({ signature: distinct[0] }, { k: 5, foldCopies: true });
  t.is(results[0].id, idOf(0));
  t.deepEqual(
    results.map(({ copies }) => copies.length),
    [300, 0, 0, 0, 0],
  );
});

test('turned and re-tessellated copies fold, but not mirrored or rescaled ones, nor any that cannot be checked', async (t) => {
  const [folder, part] = [scratch(), randomShape(1)];
  const meshes = {
    'a.stl': part,
    'copy.stl': part,
    'turned.obj': rotate(part),
    'finer.ply': subdivide(part),
    'left.stl': mirror(part),
    'larger.stl': scale(part, 1.3),
    'gone.off': rotate(part, 2),
  };
  for (const [name, mesh] of Object.entries(meshes)) writeMesh(join(folder, name), mesh);
  const index = await ShapeIndex.create(scratch(), { profile: 'dsr' });
  t.teardown(() => index.close());
  await index.add(Object.keys(meshes).map((name) => ({ path: join(folder, name) })));
  rmSync(join(folder, 'gone.off'));
  const results = await index.search({ mesh: part }, { foldCopies: true });
  const groups = results.map(({ id, copies }) =>
    [id, ...copies]
      .map((each) => basename(each))
      .sort()
      .join(' '),
  );
  t.deepEqual(groups.sort(), ['a.stl copy.stl finer.ply turned.obj', 'gone.off', 'larger.stl', 'left.stl']);
});
