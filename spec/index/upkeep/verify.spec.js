import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ShapeIndex, verifyIndex } from 'octomatch';
import { createRandom } from '#dist/engine/random.js';
import { manifests } from '#dist/index/filter/manifest.js';
import { encodeRecord, keyOf } from '#dist/index/store/record.js';
import { writeStamps } from '#dist/index/store/stamps.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { plainProfile } from '../../helpers/signatures.js';
import { closedIndex, dataFile, flipBit, problemsOf, someSignatures } from '../../helpers/stores.js';

const partsOf = (problems) => [...new Set(problems.map(({ part, id }) => (id ? `${part} ${id}` : part)))];

function flip(database, key, share = 0.5) {
  const bytes = Buffer.from(database.getBinary(key));
  bytes[Math.floor(share * (bytes.length - 2))] ^= 1;
  database.putSync(key, bytes);
}

test('an index with a graph, a tail and free slots is sound', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(300));
  putSignatures(index, someSignatures(40, 2), 295);
  await index.remove([idOf(3), idOf(320)]);
  t.deepEqual(await verifyIndex(index), { ok: true, count: 333, problems: [], repaired: [] });
});

const [SHAPE, LISTED] = ['shape', 'list'].map((part) => `${part} ${idOf(1)}`);
const DAMAGE = {
  'a flipped entry': [({ entries }) => flip(entries, 1), [SHAPE]],
  'an entry that cannot be decoded': [({ entries }) => entries.putSync(1, encodeRecord('x')), [SHAPE]],
  'a flipped signature': [({ signatures }) => flip(signatures, 1), [SHAPE]],
  'a missing signature': [({ signatures }) => signatures.removeSync(1), [SHAPE]],
  'a flipped id': [({ ids }) => flip(ids, keyOf(idOf(1))), [LISTED]],
  'a missing id': [({ ids }) => ids.removeSync(keyOf(idOf(1))), [LISTED]],
  'an id that leads to another shape': [({ ids }) => ids.putSync(keyOf('other'), encodeRecord(1)), [LISTED]],
  'flipped stamps': [({ stamps }) => flip(stamps, 0), ['list']],
  'a stamp of 0': [(environment) => writeStamps(environment, new Map([[1, 0]])), ['list']],
  'a used slot listed as free': [({ free }) => free.putSync(1, Buffer.alloc(0)), ['list']],
  'a wrong count': [(_, store) => store.table('state').set('', { ...store.state, count: 9 }), ['list']],
  'a flipped table record': [({ records }) => flip(records, keyOf('calibration\0')), ['table']],
};

for (const [name, [damage, parts]] of Object.entries(DAMAGE)) {
  test(`it finds ${name}`, async (t) => {
    const { store, path } = await indexOfSignatures(t, plainProfile, someSignatures(5));
    store.write(() => damage(store.environment, store));
    t.deepEqual(partsOf(await problemsOf(path)), parts);
  });
}

test('damaged shapes stay until a repair, which removes only them', async (t) => {
  const signatures = someSignatures(300);
  const index = await indexOfSignatures(t, plainProfile, signatures);
  await index.setMetadata(idOf(2), { material: 'steel' });
  const { store } = index;
  store.write(() => {
    for (const name of ['a flipped entry', 'flipped stamps', 'a wrong count', 'a flipped table record'])
      DAMAGE[name][0](store.environment, store);
    flip(store.environment.signatures, 7);
    flip(store.environment.ids, keyOf(idOf(2)));
  });
  const found = await verifyIndex(index.path);
  t.like(found, { ok: false, count: 298, repaired: [] });
  t.deepEqual(await verifyIndex(index, { repair: true }), {
    ok: true,
    count: 298,
    problems: [],
    repaired: found.problems,
  });
  t.deepEqual(
    [1, 7].map((number) => index.get(idOf(number))),
    [undefined, undefined],
  );
  t.deepEqual(index.get(idOf(2)).metadata, { material: 'steel' });
  t.like(await index.search({ signature: signatures[2] }, { k: 1 }), [{ id: idOf(2), distance: 0 }]);
});

test('a damaged tag changes no result, and a repair loses nothing', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(5));
  const before = await index.search({ id: idOf(0) });
  index.store.write(() => flip(index.store.environment.signatures, 1, 1));
  t.deepEqual(await index.search({ id: idOf(0) }), before);
  const { ok, count, repaired } = await verifyIndex(index, { repair: true });
  t.deepEqual([ok, count, partsOf(repaired)], [true, 5, [LISTED]]);
});

test('results show a rename and new metadata at once', async (t) => {
  const [signature] = someSignatures(1);
  const index = await indexOfSignatures(t, plainProfile, [signature]);
  index.store.write((writer) => writer.update(idOf(0), { id: 'renamed' }));
  t.like(await index.search({ signature }), [{ id: 'renamed' }]);
  await index.setMetadata('renamed', { material: 'steel' });
  t.like(await index.search({ signature }), [{ id: 'renamed', metadata: { material: 'steel' } }]);
  t.deepEqual(await problemsOf(index.path), []);
});

test('a damaged graph is rebuilt, unless the index is open for reading only', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(300));
  const before = await index.search({ id: idOf(0) });
  const { name } = manifests(index.store).get('').graph.blob;
  index.store.write(() => flip(index.store.environment.blobs, keyOf(`${name}\x000`)));
  const reader = await ShapeIndex.open(index.path, { readOnly: true });
  t.teardown(() => reader.close());
  const problems = [{ part: 'filter', message: 'the graph fails its checksum' }];
  t.deepEqual(await verifyIndex(reader), { ok: false, count: 300, problems, repaired: [] });
  t.deepEqual(await verifyIndex(index.path), { ok: true, count: 300, problems: [], repaired: problems });
  t.deepEqual(await reader.search({ id: idOf(0) }), before);
});

test('a graph that lacks a shape is found', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(300));
  const { store } = index;
  putSignatures(index, someSignatures(1), 300);
  const { generation } = manifests(store).get('').graph;
  store.write(() => writeStamps(store.environment, new Map([[300, generation]])));
  t.deepEqual(await problemsOf(index.path), [
    { part: 'filter', message: 'the graph disagrees with the shapes' },
  ]);
});

test('a bit flipped on disk names its shape', async (t) => {
  const path = await closedIndex(t, 20);
  flipBit(path, Buffer.from(someSignatures(20)[4].words.slice(0, 16).buffer));
  t.deepEqual(partsOf(await problemsOf(path)), [`shape ${idOf(4)}`]);
});

test('a store that cannot be opened is a finding, and a path that is no index an error', async (t) => {
  const path = await closedIndex(t, 20);
  truncateSync(dataFile(path), 9000);
  t.like(await verifyIndex(path, { repair: true }), {
    ok: false,
    problems: [{ part: 'store' }],
    repaired: [],
  });
  await t.throwsAsync(verifyIndex(join(scratch(), 'missing')), { code: 'NOT_AN_INDEX' });
});

test("damage to LMDB's own pages is reported, or touches nothing in use", async (t) => {
  const path = await closedIndex(t, 60);
  const whole = readFileSync(dataFile(path));
  const pageBytes = whole.readUInt32LE(48);
  const random = createRandom(1);
  let reported = 0;
  const rounds = Number(process.env.OCTOMATCH_FLIPS ?? 3);
  for (let round = 0; round < rounds; round++) {
    // The same place in the head of every page, at first, and then in one page alone.
    const bytes = Buffer.from(whole);
    const pages = [...Array(whole.length / pageBytes).keys()].slice(2);
    const hit = round < 3 ? pages : [pages[Math.floor(random() * pages.length)]];
    const [at, bit] =
      round < 3 ? [[18, 21, 25][round], 3] : [Math.floor(random() * 40), Math.floor(random() * 8)];
    for (const page of hit) bytes[page * pageBytes + at] ^= 1 << bit;
    writeFileSync(dataFile(path), bytes);
    const report = await verifyIndex(path).catch((error) => ({ ok: !t.is(error.code, 'NOT_AN_INDEX') }));
    if (report.ok) t.is(report.count, 60);
    else reported++;
  }
  t.true(reported >= 3);
});

test.serial('a crash of the checking process is a finding, and a kill from outside is not', async (t) => {
  const path = await closedIndex(t, 1);
  const { NODE_OPTIONS = '' } = process.env;
  t.teardown(() => (process.env.NODE_OPTIONS = NODE_OPTIONS));
  const verifyUnder = (signal) => {
    process.env.NODE_OPTIONS = `--import=data:text/javascript,process.kill(process.pid,'${signal}')`;
    return verifyIndex(path);
  };
  t.like(await verifyUnder('SIGBUS'), { ok: false, problems: [{ part: 'store' }] });
  await t.throwsAsync(verifyUnder('SIGKILL'), { code: 'WORKER_FAILED' });
});

test('an abort stops it', async (t) => {
  const controller = new AbortController();
  const verifying = verifyIndex(await closedIndex(t, 1), { signal: controller.signal });
  controller.abort(new Error('enough'));
  await t.throwsAsync(verifying, { message: 'enough' });
});
