import test from 'ava';
import { ShapeIndex } from 'octomatch';
import { Comparer } from '#dist/engine/distance/comparer.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { anyPoseProfile, familySignatures, plainProfile, randomSignature } from '../../helpers/signatures.js';

const measures = (unit) => ({
  triangles: 1,
  area: 1,
  extents: [3, 2, 1],
  spreads: [1, 1, 1],
  radius: 1,
  unit,
  geometryHash: '',
});

test('an index in memory answers as the store does, through every kind of change', async (t) => {
  const profile = anyPoseProfile(4, 4);
  const signatures = familySignatures(profile, { count: 400 });
  const index = await indexOfSignatures(t, profile, signatures.slice(0, 300));
  const inMemory = await ShapeIndex.open(index.path, { readOnly: true, inMemory: true });
  t.teardown(() => inMemory.close());
  const put = (entry, signature) => index.store.write((writer) => writer.put(entry, signature));
  const changes = [
    () => {},
    () => putSignatures(index, [randomSignature(profile, 1)], 1),
    () => put({ id: 'measured', measures: measures('mm') }, signatures[0]),
    () => put({ id: 'unitless', measures: measures(null) }, signatures[0]),
    () => index.store.write((writer) => writer.update(idOf(0), { id: 'renamed' })),
    () => index.setMetadata('renamed', { material: 'steel' }),
    () => index.remove([idOf(2), 'measured']),
    // More than it has room for.
    () => putSignatures(index, signatures.slice(300), 300),
  ];
  for (const change of changes) {
    await change();
    for (const signature of [0, 1, 2, 350].map((i) => signatures[i])) {
      for (const options of [{}, { exact: true, k: 500 }]) {
        const found = await inMemory.search({ signature }, options);
        t.deepEqual(found, await index.search({ signature }, options));
        // What a caller does to results must not reach later ones.
        for (const { extents, metadata } of found) {
          extents?.fill(0);
          if (metadata) metadata.material = 'wood';
        }
      }
    }
  }
});

test('more signatures than fit in memory are refused at once', (t) => {
  t.throws(() => new Comparer(plainProfile, 1e8), { code: 'LIMIT_EXCEEDED' });
});
