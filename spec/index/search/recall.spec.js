import test from 'ava';
import { createRandom } from '#dist/engine/random.js';
import { signatureFromValues } from '#dist/engine/signature.js';
import { VectorSurvey } from '#dist/index/exchange/vector-profile.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { anyPoseProfile, familySignatures, plainProfile, randomSignature } from '../../helpers/signatures.js';
import { measureRecall } from './measure.js';

const asQueries = (signatures) => signatures.map((signature) => ({ signature }));
const range = (count, step = 1) => Array.from({ length: count }, (_, i) => step * i);

async function assertRecall(t, index, queries, options) {
  const { recall, walked } = await measureRecall(index, queries, options);
  t.true(recall >= 0.99, `recall is ${recall}`);
  t.true(walked >= 0.9, `only ${walked} of the searches walked the graph`);
}

/** The vectors past `count` are the queries. */
async function indexOfVectors(t, vectors, count) {
  const rows = vectors.map((global) => ({ global, fragments: [] }));
  const survey = new VectorSurvey();
  for (const row of rows) survey.add(row);
  const profile = survey.profile(vectors[0].length, 0);
  const signatures = rows.map((row) => signatureFromValues(profile, row));
  const queries = asQueries(signatures.splice(count));
  return { index: await indexOfSignatures(t, profile, signatures), queries };
}

test('recall holds with 500 identical copies, and after half the shapes are removed', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 2200 });
  const queries = asQueries([...signatures.splice(2000), signatures[0]]);
  const index = await indexOfSignatures(t, plainProfile, [...signatures, ...Array(500).fill(signatures[0])]);
  await assertRecall(t, index, queries);
  await assertRecall(
    t,
    index,
    range(100, 25).map((i) => ({ id: idOf(i) })),
  );

  const half = range(2500)
    .filter((i) => i % 40 >= 20)
    .map(idOf);
  // First with the graph as it was, and then with the one that a removal rebuilds.
  index.store.write((writer) => half.forEach((id) => writer.remove(id)));
  await assertRecall(t, index, queries);
  await index.optimize();
  await assertRecall(t, index, queries);
});

test('recall holds for other k, filters, targets and matchings', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 3100, families: 8 });
  const queries = asQueries(signatures.splice(3000));
  const index = await indexOfSignatures(t, plainProfile, signatures);
  await assertRecall(t, index, queries, { k: 1 });
  await assertRecall(t, index, queries, { match: 'shape-000*' });
  for (const options of [
    { k: 100 },
    { parts: 1, localWeight: 2 },
    { match: 'shape-00001*' },
    { recall: 0.9999 },
  ]) {
    t.true((await measureRecall(index, queries, options)).recall >= 0.99);
  }

  const reads = async (recall) => {
    let total = 0;
    for (const query of queries)
      total += await index.search(query, { recall }).then(() => index.searcher.trace.candidates);
    return total;
  };
  t.true((await reads(0.9)) < (await reads(0.99)));
});

test('recall holds where k just outgrows the clusters', async (t) => {
  const random = createRandom(4);
  const around = (centre, spread) => centre.map((value) => value + spread * (random() - random()));
  const centres = range(80).map(() => around(Array(32).fill(0), 1));
  const vectors = range(4200).map(() => around(centres[Math.floor(80 * random())], 0.02));
  const { index, queries } = await indexOfVectors(t, vectors, 4000);
  for (const k of [60, 80, 100]) await assertRecall(t, index, queries, { k });
});

test('recall holds for any-pose profiles', async (t) => {
  const profile = anyPoseProfile(4, 4);
  const signatures = familySignatures(profile, { count: 900, families: 15 });
  const queries = asQueries(signatures.splice(800));
  await assertRecall(t, await indexOfSignatures(t, profile, signatures), queries);
});

test('recall holds for strangers to a collection of near-copies', async (t) => {
  const index = await indexOfSignatures(
    t,
    plainProfile,
    familySignatures(plainProfile, { count: 3600, families: 200, spread: 0.01 }),
  );
  const strangers = asQueries(familySignatures(plainProfile, { count: 100, families: 100, seed: 9 }));
  t.true((await measureRecall(index, strangers)).recall >= 0.99);
});

test('a few lone shapes do not make strangers pass for members', async (t) => {
  const lone = familySignatures(plainProfile, { count: 30, families: 30, seed: 5 });
  const copies = familySignatures(plainProfile, { count: 1500, families: 100, spread: 0.01 });
  const index = await indexOfSignatures(t, plainProfile, [...lone, ...copies]);
  const strangers = asQueries(familySignatures(plainProfile, { count: 100, families: 100, seed: 9 }));
  t.true((await measureRecall(index, strangers)).recall >= 0.99);
});

test('shapes added after the graph are found, however unlike the rest', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, familySignatures(plainProfile, { count: 400 }));
  const { graph } = index.store.table('filter').get('');
  const later = range(100).map((seed) => randomSignature(plainProfile, seed));
  putSignatures(index, later, 400);
  await index.optimize();
  t.deepEqual(index.store.table('filter').get('').graph, graph, 'a small add leaves the graph alone');
  t.true((await measureRecall(index, asQueries(later))).recall >= 0.99);
});

test('recall holds where the codes are too coarse to tell neighbours apart', async (t) => {
  const random = createRandom(5);
  const vectors = range(2300).map(() => [2 * random() - 1]);
  const { index, queries } = await indexOfVectors(t, vectors, 2000);
  await assertRecall(t, index, queries);
});

test('a search gives k results whenever k shapes exist', async (t) => {
  const [one] = familySignatures(plainProfile, { count: 1 });
  for (const signatures of [Array(300).fill(one), familySignatures(plainProfile, { count: 300 })]) {
    const index = await indexOfSignatures(t, plainProfile, signatures);
    index.store.write((writer) => range(288).forEach((i) => writer.remove(idOf(i))));
    for (const k of [1, 10, 11, 12, 100]) {
      t.is((await index.search({ signature: one }, { k })).length, Math.min(k, 12));
      t.is((await index.search({ id: idOf(299) }, { k })).length, Math.min(k, 11));
    }
  }
});

test('a damaged graph changes no result, and the next update rebuilds it', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 400 });
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const expected = await index.search({ id: idOf(4) }, { exact: true });
  const manifests = index.store.table('filter');
  index.store.write((writer) => {
    const manifest = manifests.get('');
    manifest.graph.blob.checksum ^= 1;
    manifests.set('', manifest);
    writer.touch();
  });
  t.deepEqual(await index.search({ id: idOf(4) }), expected);
  t.false(index.searcher.trace.usedGraph);
  await index.optimize();
  await index.search({ id: idOf(4) });
  t.true(index.searcher.trace.usedGraph);
});

test('what is written during a rebuild is searched as it now stands', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 400 });
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const newcomer = randomSignature(plainProfile, 1);
  const onProgress = ({ stage, done, total }) => {
    if (stage !== 'encoding' || done !== total) return;
    index.store.write((writer) => writer.remove(idOf(0)));
    putSignatures(index, [newcomer], 1000);
  };
  await index.optimize({ rebuild: true, onProgress });
  t.like((await index.search({ signature: newcomer }))[0], { id: idOf(1000), distance: 0 });
  t.true((await index.search({ signature: signatures[0] })).every(({ distance }) => distance > 0));
});

test('a rebuild leaves one whole graph, also if another has cleared its parts or left its own', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, familySignatures(plainProfile, { count: 300 }));
  const { store } = index;
  const put = store.blobs.put.bind(store.blobs);
  store.blobs.put = (name, bytes, commit) => {
    const blob = put(name, bytes, commit);
    if (commit) commit(() => (store.blobs.clear(), put('graph#killed', bytes)));
    return blob;
  };
  await index.optimize({ rebuild: true });
  await index.search({ id: idOf(4) });
  t.true(index.searcher.trace.usedGraph);
  t.false([...store.environment.blobs.getKeys()].some((key) => key.includes('killed')));
});
