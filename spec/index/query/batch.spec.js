import test from 'ava';
import { idOf, indexOfSignatures } from '../../helpers/indexes.js';
import { familySignatures, plainProfile } from '../../helpers/signatures.js';

const signatures = familySignatures(plainProfile, { count: 300 });
const queries = signatures.map((signature, i) => (i % 2 ? { signature } : { id: i % 10 ? idOf(i) : 'gone' }));

/** Makes this thread's searches slow, so that a small batch is worth other threads. Gives their count. */
function slowDown({ searcher }) {
  const nearest = searcher.nearest.bind(searcher);
  const searches = { count: 0 };
  searcher.nearest = (request) => {
    if (searches.count++ < 30) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    return nearest(request);
  };
  return searches;
}

test('batches on several threads give the answers and errors of one thread, in order', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const options = { k: 3, match: '!*7' };
  const expected = await index.searchMany(queries, { ...options, threads: 1 });
  const searches = slowDown(index);
  const overlapping = [1, 2].map(() => index.searchMany(queries, { ...options, threads: 2 }));
  t.deepEqual(await Promise.all(overlapping), [expected, expected]);
  t.true(searches.count < 2 * expected.filter(({ results }) => results).length);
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
  t.true(searches.count < 40);
});
