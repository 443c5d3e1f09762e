import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { parse } from 'npyjs';
import {
  exportSignatures,
  extractShape,
  getProfile,
  importSignatures,
  ShapeIndex,
  signatureValues,
} from 'octomatch';
import { idOf, indexOfSignatures } from '../../helpers/indexes.js';
import { lPrism } from '../../helpers/meshes.js';
import { scratch } from '../../helpers/scratch.js';
import { anyPoseProfile, familySignatures, plainProfile } from '../../helpers/signatures.js';
import { randomArray, vectorFolder } from '../../helpers/vectors.js';

const l1 = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0);
const readNpy = (folder, name) => parse(new Uint8Array(readFileSync(join(folder, name))).buffer);
const plainIndex = (t, count) =>
  indexOfSignatures(t, plainProfile, familySignatures(plainProfile, { count }));

async function imported(t, folder) {
  const path = join(scratch(), 'index');
  await importSignatures(path, folder);
  const index = await ShapeIndex.open(path);
  t.teardown(() => index.close());
  return index;
}

test('an export imports back to the same integers, defaults, sizes and metadata', async (t) => {
  const profile = anyPoseProfile(2);
  const signatures = familySignatures(profile, { count: 30 });
  const index = await indexOfSignatures(t, profile, signatures);
  const entry = {
    id: 'é "x"\n'.repeat(400),
    measures: extractShape(lPrism(), getProfile('rsh')).measures,
    metadata: { a: [1] },
  };
  index.store.write((writer) => writer.put(entry, signatures[0]));
  await index.setDefaults({ parts: 3 });
  const folder = scratch();
  t.is((await exportSignatures(index, folder)).exported, 31);

  const copy = await imported(t, folder);
  signatures.forEach((signature, i) => t.deepEqual(copy.signatureOf(idOf(i)), signature));
  t.deepEqual(copy.get(entry.id), entry);
  t.is(copy.defaults.parts, 3);
  t.like(await importSignatures(copy, folder), { added: 0, updated: 0, unchanged: 31 });
});

test('another reader finds each shape in the row of its id, over several batches', async (t) => {
  const index = await plainIndex(t, 4200);
  const folder = scratch();
  await exportSignatures(index, folder);
  const ids = JSON.parse(readFileSync(join(folder, 'ids.json')));
  const [global, fragments] = [readNpy(folder, 'global.npy'), readNpy(folder, 'fragments.npy')];
  t.deepEqual([global.shape, fragments.shape, new Set(ids).size], [[4200, 61], [4200, 8, 31], 4200]);
  const values = signatureValues(plainProfile, index.signatureOf(ids[4199]));
  t.deepEqual(global.data.slice(-61), Float32Array.from(values.global));
  t.deepEqual(fragments.data.slice(-8 * 31), Float32Array.from(values.fragments.flat()));
});

test('long signed vectors keep their L1 to a part in a thousand, by id and by vector', async (t) => {
  const global = randomArray([40, 2048]);
  const index = await imported(t, vectorFolder({ global }));
  const large = global[3].map((value) => -3.9 * value);
  for (const [query, vector] of [
    [{ id: '3' }, global[3]],
    [{ signature: { global: large } }, large],
  ]) {
    for (const { id, distance } of await index.search(query)) {
      t.true(Math.abs(distance / l1(vector, global[id]) - 1) < 1e-3);
    }
  }
});

test('fragments of imported vectors are matched in any order', async (t) => {
  const [global, fragments] = [randomArray([20, 5]), randomArray([20, 8, 9], 2)];
  const index = await imported(t, vectorFolder({ global, fragments, ids: global.map((_, i) => 100 + i) }));
  const signature = { global: global[7], fragments: fragments[7].toReversed() };
  t.like((await index.search({ signature }))[0], { id: '107', distance: 0 });
});

test('float64 and Fortran order give the same signatures as float32 in C order', async (t) => {
  const vectors = { global: randomArray([6, 5]), fragments: randomArray([6, 8, 3], 2) };
  const expected = await imported(t, vectorFolder(vectors));
  for (const options of [{ descr: '<f8' }, { fortran: true }]) {
    const index = await imported(t, vectorFolder(vectors, options));
    for (const id of '012345') t.deepEqual(index.signatureOf(id), expected.signatureOf(id));
  }
});

test('bytes and half floats are stored exactly', async (t) => {
  const bytes = await imported(
    t,
    vectorFolder(
      {
        global: [
          [0, 255],
          [7, 1],
        ],
      },
      { descr: '|u1' },
    ),
  );
  t.is((await bytes.search({ id: '0' }))[0].distance, 261);
  const halves = await imported(
    t,
    vectorFolder(
      {
        global: [
          [0x3c00, 0xc100],
          [0x3400, 0],
        ],
      },
      { descr: '<f2' },
    ),
  );
  t.is((await halves.search({ id: '0' }))[0].distance, 3.25);
});

test('a later import takes the scale of the index, and is refused whole if it passes it', async (t) => {
  const index = await imported(
    t,
    vectorFolder({
      global: [
        [1, 2],
        [2, 1],
      ],
    }),
  );
  await importSignatures(index, vectorFolder({ global: [[4, 8]], ids: ['later'] }));
  t.like((await index.search({ id: 'later' }))[0], { id: '0', distance: 9 });
  const tooLarge = vectorFolder({
    global: [
      [1, 1],
      [900, 1],
    ],
    ids: ['fine', 'huge'],
  });
  await t.throwsAsync(importSignatures(index, tooLarge), { code: 'LIMIT_EXCEEDED', message: /row 1/ });
  await t.throwsAsync(importSignatures(index, vectorFolder({ global: [[3, 3]] })), { message: /ids\.json/ });
  t.is(index.count, 3);
});

test('a bad folder is refused by cause, and makes no index', async (t) => {
  const global = randomArray([9, 4]);
  const changed = (change) => {
    const folder = vectorFolder({ global });
    change((name) => join(folder, name));
    return folder;
  };
  const cases = [
    [scratch(), /global\.npy: cannot be read/],
    [vectorFolder({ global: [1, 2, 3] }), /shape is \(3\)/],
    [vectorFolder({ global, fragments: randomArray([9, 7, 2]) }), /expected \(9, 8, values\)/],
    [vectorFolder({ global, ids: ['a'] }), /1 ids; expected 9/],
    [vectorFolder({ global, ids: [...'abcdefgha'] }), /"a" is there twice/],
    [vectorFolder({ global }, { descr: '>f4' }), /type is >f4/],
    [vectorFolder({ global: [...global, [0, NaN, 0, 0]] }), /row 9 has a value that is not a finite/],
    [vectorFolder({ global: [...global, [0, 1e7, 0, 0]] }), /row 9 is so large/],
    [changed((file) => truncateSync(file('global.npy'), 200)), /200 bytes; expected 272/],
    [changed((file) => writeFileSync(file('profile.json'), '{"name":"x"}')), /not an Octomatch profile/],
    [changed((file) => writeFileSync(file('entries.jsonl'), '{"id":1}')), /line 1: id/],
  ];
  for (const [folder, message] of cases) {
    const path = join(scratch(), 'index');
    await t.throwsAsync(importSignatures(path, folder), { name: 'OctomatchError', message });
    t.false(existsSync(path));
  }
});

test('signatures of another recipe, or of none, stay out of an index of the same sizes', async (t) => {
  const folder = scratch();
  await exportSignatures(await plainIndex(t, 3), folder);
  const other = await indexOfSignatures(t, { ...plainProfile, power: 0.5 }, []);
  await t.throwsAsync(importSignatures(other, folder), { code: 'PROFILE_MISMATCH' });
  rmSync(join(folder, 'profile.json'));
  await t.throwsAsync(importSignatures(other, folder), { code: 'PROFILE_MISMATCH' });
});

test("an export replaces an earlier one only when it is whole, and never a user's own vectors", async (t) => {
  const folder = scratch();
  await exportSignatures(await plainIndex(t, 3), folder);
  const index = await plainIndex(t, 5);
  await t.throwsAsync(exportSignatures(index, folder, { signal: AbortSignal.abort(new Error('stop')) }));
  t.deepEqual([readNpy(folder, 'global.npy').shape[0], readdirSync(folder).length], [3, 5]);
  await exportSignatures(index, folder);
  t.is(readNpy(folder, 'global.npy').shape[0], 5);
  await t.throwsAsync(exportSignatures(index, vectorFolder({ global: [[1]] })), { code: 'UNWRITABLE_FILE' });
});
