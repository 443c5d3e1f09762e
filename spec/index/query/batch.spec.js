import test from 'ava';
import { idOf, indexOfSignatures } from '../../helpers/indexes.js';
import { familySignatures, plainProfile } from '../../helpers/signatures.js';

const signatures = familySignatures(plainProfile, { count: 200 });
const queries = signatures.map((signature, i) => (i % 2 ? { signature } : { id: i % 10 ? idOf(i) : 'gone' }));

/** Makes this thread's searches slow, so that a small batch is worth other threads. Gives their count. */
function slowDown({ searcher }) {
  const nearest = searcher.nearest.bind(searcher);
  const searches = { count: 0 };
  searcher.nearest = (request) => {
    if (searches.count++ < 20) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    return nearest(request);
  };
  return searches;
}

test('a batch on several threads gives the answers and errors of one thread, in order', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const options = { k: 3, match: '!*7', exact: true };
  const expected = await index.searchMany(queries, { ...options, threads: 1 });
  const searches = slowDown(index);
  t.deepEqual(await index.searchMany(queries, { ...options, threads: 2 }), expected);
  t.true(searches.count < expected.filter(({ results }) => results).length);
  t.deepEqual(await index.search(queries[1], options), expected[1].results);
});

test('a batch stops when its signal aborts', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const searches = slowDown(index);
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 12 && controller.abort(new Error('enough'));
  await t.throwsAsync(index.searchMany(queries, { threads: 2, signal: controller.signal, onProgress }), {
    message: 'enough',
  });
  t.true(searches.count < 30);
});
