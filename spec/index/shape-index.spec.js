import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import test from 'ava';
import {
  attachMetadata,
  compareSignatures,
  DEFAULT_PROFILE,
  exportSignatures,
  findDuplicates,
  forgetRoots,
  getProfile,
  ShapeIndex,
  signatureValues,
} from 'octomatch';
import { indexOfEntries } from '../helpers/entries.js';
import { idOf, indexOfSignatures } from '../helpers/indexes.js';
import { meshBytes, writeMesh } from '../helpers/mesh-files.js';
import { box, lPrism, rod } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';
import { familySignatures, plainProfile } from '../helpers/signatures.js';

const signatures = familySignatures(plainProfile, { count: 150, families: 10 });
const idsOf = (results) => results.map(({ id }) => id);

test('an index is made once, with the default profile, a named one or one from a file', async (t) => {
  const path = join(scratch(), 'index');
  await t.throwsAsync(ShapeIndex.open(path), { code: 'NOT_AN_INDEX' });
  for (const profile of ['nope', { name: 'x' }, null]) {
    await t.throwsAsync(ShapeIndex.create(path, { profile }), { code: 'INVALID_ARGUMENT' });
  }
  t.false(existsSync(path));

  const index = await ShapeIndex.open(path, { create: true });
  t.like(index.info(), { path, count: 0, profile: DEFAULT_PROFILE });
  await index.close();
  await t.throwsAsync(index.search({ id: 'a' }), { code: 'INDEX_CLOSED' });
  await t.throwsAsync(ShapeIndex.create(path), { code: 'INDEX_EXISTS' });
  await t.throwsAsync(ShapeIndex.open(path, { create: true, profile: 'rsh' }), { code: 'PROFILE_MISMATCH' });

  const file = join(scratch(), 'mine.json');
  writeFileSync(file, JSON.stringify(getProfile('rsh')));
  const fromFile = await ShapeIndex.create(scratch(), { profile: file });
  t.deepEqual(fromFile.profile, getProfile('rsh'));
  await fromFile.close();
});

test('a path, bytes, a mesh and both forms of a signature find the same shapes', async (t) => {
  const index = await ShapeIndex.create(scratch(), { profile: 'rsh' });
  t.teardown(() => index.close());
  const path = join(scratch(), 'l.off');
  writeMesh(path, lPrism());
  await index.add([
    { path, id: 'l', metadata: { rev: 'B' } },
    { mesh: box(), id: 'box' },
    { mesh: rod(), id: 'rod' },
  ]);
  const expected = await index.search({ path });
  t.like(expected[0], { id: 'l', distance: 0, closeness: 1, unit: null, metadata: { rev: 'B' } });

  const signature = index.signatureOf('l');
  const bytes = meshBytes(lPrism(), 'l.off');
  const described = { signature: signatureValues(index.profile, signature) };
  const queries = [{ bytes, name: 'l.off' }, { mesh: lPrism() }, { signature }, described];
  for (const query of queries) t.deepEqual(await index.search(query, { inProcess: true }), expected);
  t.deepEqual(await index.search({ id: 'l' }), expected.slice(1));
  const [{ unit }] = await index.searchMany([{ path, units: 'in' }]);
  t.is(unit, 'mm');

  const answers = await index.searchMany([{ path: 'gone.stl' }, { id: 'gone' }, {}, ...queries]);
  t.deepEqual(
    answers.map(({ error, results }) => error?.code ?? results),
    ['UNREADABLE_FILE', 'NOT_FOUND', 'INVALID_ARGUMENT', ...queries.map(() => expected)],
  );
});

test('every bad argument gets a coded error', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures.slice(0, 5));
  const id = idOf(0);
  const queries = [
    null,
    'a',
    {},
    { id: 7 },
    { id, path: 'a.stl' },
    { bytes: 'x', name: 'a.stl' },
    { signature: { words: [] } },
  ];
  const options = [
    ...[null, { k: 0 }, { k: '3' }, { parts: 9 }, { localWeight: NaN }, { recall: 2 }, { exact: 'no' }],
    ...[
      { maxDistance: -1 },
      { units: 'yd' },
      { match: 5 },
      { match: '!' },
      { where: 'a=b' },
      { sizeWithin: 0.1 },
    ],
    ...[
      { where: { a: { gt: 1 } } },
      { where: { a: { min: '1' } } },
      { where: { a: undefined } },
      { where: { a: 1n } },
    ],
  ];
  const calls = [
    ...queries.map((query) => () => index.search(query)),
    ...options.map((given) => () => index.search({ id }, given)),
    ...[[], { a: NaN }, { a: new Date() }, undefined].map(
      (metadata) => () => index.setMetadata(id, metadata),
    ),
    () => index.searchMany([{ id }], { match: 5 }),
    () => index.searchMany({ id }),
    () => index.add('a.stl'),
    () => index.remove(id),
    () => index.get(),
    () => index.list({ offset: -1 }),
    () => index.setDefaults({ parts: 1.5 }),
    () => ShapeIndex.open(),
    () => findDuplicates(index.path),
    () => exportSignatures(index.path, scratch()),
    () => attachMetadata(index.path, 'parts.csv'),
    () => forgetRoots(index.path, ['parts']),
    () => forgetRoots(index, 'parts'),
  ];
  for (const call of calls) await t.throwsAsync(async () => call(), { code: 'INVALID_ARGUMENT' });
  await t.throwsAsync(index.setMetadata('gone', {}), { code: 'NOT_FOUND' });
  await t.throwsAsync(index.search({ signature: { global: [1] } }), { code: 'PROFILE_MISMATCH' });
  await t.throwsAsync(index.search({ mesh: box() }, { inProcess: true }), { code: 'PROFILE_MISMATCH' });
});

test('defaults apply to every search that leaves them out', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const before = await index.search({ id: idOf(0) }, { parts: 2, localWeight: 0.5 });
  t.notDeepEqual(
    idsOf(await index.search({ id: idOf(0) }, { maxDistance: before[3].distance })),
    idsOf(before.slice(0, 4)),
  );
  await index.setDefaults({ parts: 2 });
  const after = await index.search({ id: idOf(0) }, { maxDistance: before[3].distance });
  t.deepEqual(idsOf(after), idsOf(before.slice(0, 4)));
});

test('pages follow the order of ids, and find keeps those with every word', async (t) => {
  const ids = ['b/Lid 2.stl', 'a/lid.stl', 'a/Cafe\u0301.stl', `z/${'x'.repeat(3000)}/lid.obj`];
  const index = await indexOfEntries(
    t,
    ids.map((id) => ({ id })),
  );
  t.deepEqual(index.list({ offset: 1, limit: 2 }), { total: 4, entries: [{ id: ids[1] }, { id: ids[0] }] });
  t.deepEqual(index.list({ find: 'LID', offset: 2 }), { total: 3, entries: [{ id: ids[3] }] });
  t.deepEqual(idsOf(index.list({ find: 'a/ café' }).entries), [ids[2]]);
  await index.remove([ids[2]]);
  t.is(index.list({ find: 'a/ café' }).total, 0);
});

test('an id may be typed as a path or as an ending that only it has', async (t) => {
  const folder = scratch();
  const [real, link] = [join(folder, 'real.stl'), join(folder, 'link.stl')];
  writeMesh(real, box());
  symlinkSync(real, link);
  const index = await indexOfEntries(
    t,
    [real, '/m/old/m12.off', '/m/new/m12.off', '/m/m112.off'].map((id) => ({ id })),
  );
  t.is(index.resolveId(relative('.', link)), real);
  t.is(index.resolveId('new/m12.off'), '/m/new/m12.off');
  t.throws(() => index.resolveId('m12.off'), {
    code: 'INVALID_ARGUMENT',
    message: /new\/m12.off.*old\/m12.off/,
  });
  t.throws(() => index.resolveId('112.off'), { code: 'NOT_FOUND' });
});

test('re-ranked results keep exact distances, and do not depend on earlier searches', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const query = { signature: signatures[0] };
  const first = await index.search(query, { rerank: true, k: 30, exact: true });
  t.notDeepEqual(idsOf(first), idsOf(await index.search(query, { k: 30 })));
  for (const { id, distance } of first) {
    t.is(distance, compareSignatures(plainProfile, signatures[0], index.signatureOf(id)).distance);
  }
  const removed = idsOf(first.slice(1, 8));
  await index.remove(removed);
  const fresh = await indexOfSignatures(t, plainProfile, signatures);
  await fresh.remove(removed);
  const [warm, cold] = await Promise.all(
    [index, fresh].map((each) => each.search(query, { rerank: true, k: 30, exact: true })),
  );
  t.deepEqual(warm, cold);
});
