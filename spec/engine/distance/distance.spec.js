import test from 'ava';
import fc from 'fast-check';
import { compareSignatures } from '#dist/engine/distance/compare.js';
import { Comparer } from '#dist/engine/distance/comparer.js';
import { poseShuffles, sphereDirections } from '#dist/engine/geometry/directions.js';
import { DistanceKernel } from '#dist/engine/kernels/distance.js';
import { layoutOf } from '#dist/engine/layout.js';
import { createRandom } from '#dist/engine/random.js';
import { packSignature } from '#dist/engine/signature.js';
import { anyPoseProfile, plainProfile, randomSignature, rawBlocks } from '../../helpers/signatures.js';
import { cheapestTotal, costMatrix, globalTerm, sum } from './reference.js';

const profiles = fc.constantFrom(plainProfile, anyPoseProfile(4, 4), anyPoseProfile(3), anyPoseProfile(7, 5));
const pairs = fc
  .tuple(profiles, fc.nat(), fc.nat())
  .map(([profile, a, b]) => ({ profile, a: randomSignature(profile, a), b: randomSignature(profile, b) }));
const matchings = fc.record({ parts: fc.nat(8), localWeight: fc.constantFrom(0, 0.5, 1.3, 2) });

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns });
const close = (t, found, expected) =>
  t.true(Math.abs(found - expected) < 1e-12, `${found} is not ${expected}`);

test('the solver agrees with all 40,320 permutations, ties included', (t) => {
  const kernel = new DistanceKernel(layoutOf(plainProfile));
  check(300, fc.nat(), fc.constantFrom(1, 2, 3, 10, 1e6), (seed, levels) => {
    const random = createRandom(seed);
    const costs = Array.from({ length: 8 }, () =>
      Array.from({ length: 8 }, () => Math.floor(random() * levels)),
    );
    kernel.costs.set(costs.flat());
    kernel.solve();
    const columns = [...kernel.columnOf];
    t.is(new Set(columns).size, 8);
    t.is(sum(columns.map((column, row) => costs[row][column])), cheapestTotal(costs));
    for (let parts = 1; parts <= 8; parts++) t.true(kernel.boundLocal(parts) <= kernel.matchedLocal(parts));
  });
});

test('the global term equals its twin, over all 48 poses', (t) => {
  check(60, pairs, ({ profile, a, b }) => {
    close(t, compareSignatures(profile, a, b).global, globalTerm(profile, a, b));
  });
});

test('the local term is the mean of the cheapest pairs of the best matching, empty octants included', (t) => {
  check(100, pairs, matchings, ({ profile, a, b }, matching) => {
    const { distance, global, local, pairs } = compareSignatures(profile, a, b, matching);
    const costs = costMatrix(profile, a, b);
    for (const pair of pairs) close(t, pair.distance, costs[pair.a][pair.b]);
    const all = pairs.map((pair) => pair.distance);
    close(t, sum(all), matching.parts === 0 ? sum(costs.map((row, i) => row[i])) : cheapestTotal(costs));
    const kept = matching.parts || 8;
    t.is(pairs.filter((pair) => pair.kept).length, kept);
    close(t, local, sum(all.sort((x, y) => x - y).slice(0, kept)) / kept);
    t.is(distance, global + matching.localWeight * local);
  });
});

test('d(A, B) = d(B, A) and d(A, A) = 0, exactly', (t) => {
  check(300, pairs, matchings, ({ profile, a, b }, matching) => {
    t.is(
      compareSignatures(profile, a, b, matching).distance,
      compareSignatures(profile, b, a, matching).distance,
    );
    t.is(compareSignatures(profile, a, a, matching).distance, 0);
  });
});

test('under a limit, the result is the distance or a lower bound above the limit', (t) => {
  check(100, pairs, matchings, ({ profile, a, b }, matching) => {
    const { distance } = compareSignatures(profile, a, b, matching);
    const comparer = new Comparer(profile).setQuery(a).setOther(b);
    t.is(comparer.distance(matching, distance), distance);
    for (let limit = 0; limit < distance; limit += 0.05) {
      const bound = comparer.distance(matching, limit);
      t.true(bound > limit && bound <= distance);
    }
  });
});

test('a segment whose whole mass lies in one value does not overflow', (t) => {
  const profile = anyPoseProfile(8);
  const [a, b] = [0, 5].map((at) =>
    packSignature(
      profile,
      rawBlocks(profile, (_, i) => Number(i === at)),
    ),
  );
  const { global, local } = compareSignatures(profile, a, b);
  close(t, global, globalTerm(profile, a, b));
  close(t, local, 2);
});

test('the 48 shuffles are the signed axis permutations of the directions', (t) => {
  const directions = sphereDirections(2);
  const dot = (a, b) => sum(a.map((value, axis) => value * b[axis]));
  const shuffles = poseShuffles();
  t.is(new Set(shuffles.map(String)).size, 48);
  const keepsAngles = (shuffle) =>
    directions.every((direction, i) =>
      [0, 37, 90].every(
        (j) =>
          Math.abs(dot(direction, directions[j]) - dot(directions[shuffle[i]], directions[shuffle[j]])) <
          1e-12,
      ),
    );
  t.true(shuffles.every(keepsAngles));
});

test('signatures of different recipes are never compared', (t) => {
  const revised = { ...plainProfile, revision: 2 };
  t.throws(
    () => compareSignatures(plainProfile, randomSignature(plainProfile, 1), randomSignature(revised, 1)),
    {
      code: 'PROFILE_MISMATCH',
    },
  );
});
