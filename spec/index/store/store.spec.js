import test from 'ava';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { plainProfile, randomSignature } from '../../helpers/signatures.js';

const signatures = [1, 2, 3].map((seed) => randomSignature(plainProfile, seed));
const storeOf = async (t) => (await indexOfSignatures(t, plainProfile, signatures)).store;

test('a signature and its entry come back as they went in', async (t) => {
  const store = await storeOf(t);
  const metadata = JSON.parse('{"__proto__": {"a": 1}, "name": "écrou", "sizes": [1, 2.5, null]}');
  store.write((writer) => writer.put({ id: 'nut', metadata }, signatures[1]));
  t.deepEqual(store.signature(store.slotOf('nut')), signatures[1]);
  t.deepEqual(store.entry(store.slotOf('nut')).metadata, metadata);
});

test('a write that throws changes nothing', async (t) => {
  const store = await storeOf(t);
  const before = store.state;
  const fail = (writer) => {
    writer.remove(idOf(0));
    writer.put({ id: '' }, signatures[0]);
  };
  t.throws(() => store.write(fail), { code: 'INVALID_ARGUMENT' });
  t.deepEqual(store.refresh().state, before);
  t.is(store.slotOf(idOf(0)), 0);
});

test('the slot of a removed shape is used again, under a new stamp', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const stamp = index.store.stamps[0];
  await index.remove([idOf(0)]);
  t.is(index.store.stamps[0], 0);
  putSignatures(index, [signatures[2]], 9);
  t.is(index.store.slotOf(idOf(9)), 0);
  t.true(index.store.stamps[0] > stamp);
  t.like(index.store.state, { count: 3, slots: 3 });
});

test('a renamed shape keeps its signature, and replaces the shape that had the name', async (t) => {
  const store = await storeOf(t);
  store.write((writer) => writer.update(idOf(0), { id: idOf(1) }));
  t.is(store.slotOf(idOf(0)), undefined);
  t.deepEqual(store.signature(store.slotOf(idOf(1))), signatures[0]);
  t.is(store.state.count, 2);
});

test('ids and table keys longer than an LMDB key stay apart', async (t) => {
  const store = await storeOf(t);
  const keys = ['a', 'b'].map((end) => 'x'.repeat(5000) + end);
  const table = store.table('notes');
  store.write((writer) =>
    keys.forEach((key, i) => {
      writer.put({ id: key }, signatures[i]);
      table.set(key, i);
    }),
  );
  t.deepEqual(
    keys.map((key) => store.entry(store.slotOf(key)).id),
    keys,
  );
  t.deepEqual(
    keys.map((key) => new Map(table.entries()).get(key)),
    [0, 1],
  );
});

test('a large value comes back whole, and a wrong checksum is noticed', async (t) => {
  const store = await storeOf(t);
  const bytes = new Uint8Array(700_000).map((_, i) => i % 251);
  const ref = store.write(() => store.blobs.put('value', bytes));
  const back = new Uint8Array(bytes.length);
  store.blobs.read(ref, back);
  t.is(Buffer.compare(back, bytes), 0);
  t.throws(() => store.blobs.read({ ...ref, checksum: ref.checksum + 1 }), { code: 'INDEX_DAMAGED' });
});

test('a signature whose sums would overflow the distance is not stored', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, []);
  const signature = { ...signatures[0], words: signatures[0].words.with(0, 40000).with(8, 40000) };
  const { added, skipped } = await index.add([{ id: 'forged', signature }]);
  t.is(added, 0);
  t.regex(skipped[0].reason, /sum of a segment/);
});
