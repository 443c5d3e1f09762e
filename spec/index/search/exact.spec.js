import test from 'ava';
import fc from 'fast-check';
import { compareSignatures, verifyIndex } from 'octomatch';
import { createRandom } from '#dist/engine/random.js';
import { packSignature } from '#dist/engine/signature.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import {
  anyPoseProfile,
  familySignatures,
  plainProfile,
  randomSignature,
  rawBlocks,
} from '../../helpers/signatures.js';
import { bare, plainScan } from './measure.js';

for (const [name, profile] of Object.entries({ plain: plainProfile, 'any-pose': anyPoseProfile(4, 4) })) {
  test(`an exact search equals a plain scan, over the graph, the tail and new shapes: ${name}`, async (t) => {
    const signatures = familySignatures(profile, { count: 400 });
    // Copies make ties, which rank by id.
    for (let i = 5; i < 400; i += 13) signatures[i] = signatures[0];
    const index = await indexOfSignatures(t, profile, signatures.slice(0, 320));
    putSignatures(index, signatures.slice(320, 390), 320);
    await index.optimize();
    putSignatures(index, signatures.slice(390), 390);
    for (const replaced of [7, 330])
      putSignatures(index, [(signatures[replaced] = randomSignature(profile, replaced))], replaced);
    for (const removed of [1, 18, 340, 395]) delete signatures[removed];
    await index.remove([1, 18, 340, 395].map(idOf));

    const options = fc.record({
      k: fc.constantFrom(1, 10, 50, 500),
      parts: fc.nat(8),
      localWeight: fc.constantFrom(0, 0.5, 2),
    });
    const property = fc.asyncProperty(fc.nat(399), options, async (seed, chosen) => {
      const signature = signatures[seed % 2 ? seed : 0] ?? randomSignature(profile, seed);
      const found = await index.search({ signature }, { ...chosen, exact: true });
      t.deepEqual(bare(found), plainScan(profile, signatures, signature, chosen));
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });
}

test('an exact search skips most shapes by their lower bounds', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 600, spread: 0.2 });
  const index = await indexOfSignatures(t, plainProfile, signatures);
  await index.search({ id: idOf(3) }, { exact: true });
  t.true(index.searcher.trace.refined < 150);
});

test('a scan ends even if a query overflows every bound', async (t) => {
  const profile = { ...plainProfile, global: [{ ...plainProfile.global[0], size: 512, weight: 1 }] };
  const random = createRandom(1);
  const signatures = Array.from({ length: 300 }, () =>
    packSignature(
      profile,
      rawBlocks(profile, () => random() ** 200),
    ),
  );
  const index = await indexOfSignatures(t, profile, signatures);
  const signature = { ...signatures[0], words: signatures[0].words.map(() => 65535) };
  t.is((await index.search({ signature }, { exact: true })).length, 10);
});

test('a signature with no tag gives the same result', async (t) => {
  const signatures = familySignatures(plainProfile, { count: 5 });
  const index = await indexOfSignatures(t, plainProfile, signatures);
  const before = await index.search({ id: idOf(0) });
  index.store.write(() =>
    index.store.environment.signatures.putSync(1, Buffer.from(signatures[1].words.buffer)),
  );
  t.deepEqual(await index.search({ id: idOf(0) }), before);
  t.like(await verifyIndex(index), { ok: true, repaired: [] });
});

test('three signatures break the triangle inequality, and search still finds the right neighbour', async (t) => {
  // One fragment of B is A's and another is C's, so with one pair kept, B is at 0 from both.
  const block = (at, segments) =>
    segments.map(({ size }) => Array.from({ length: size }, (_, i) => Number(i === at)));
  const shape = (...fragments) =>
    packSignature(profile, [block(0, profile.global), ...fragments.map((at) => block(at, profile.fragment))]);
  const profile = { ...plainProfile, parts: 1, localWeight: 1 };
  const [a, b, c] = [
    shape(1, 1, 1, 1, 1, 1, 1, 1),
    shape(1, 2, 3, 3, 3, 3, 3, 3),
    shape(2, 2, 2, 2, 2, 2, 2, 2),
  ];
  const d = (x, y) => compareSignatures(profile, x, y).distance;
  t.true(d(a, c) > d(a, b) + d(b, c) + 1);

  // A metric index with C as a pivot would reason that d(A, B) >= d(A, C) - d(B, C), and skip B.
  const index = await indexOfSignatures(t, profile, [c, b, ...familySignatures(profile, { count: 300 })]);
  for (const exact of [true, false]) {
    t.deepEqual(bare(await index.search({ signature: a }, { k: 1, exact })), [{ id: idOf(1), distance: 0 }]);
  }
});
