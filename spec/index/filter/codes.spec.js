import test from 'ava';
import fc from 'fast-check';
import { compareSignatures } from 'octomatch';
import { poseShuffles } from '#dist/engine/geometry/directions.js';
import { CodesKernel, interleaveBasis, multiply, orthonormalise } from '#dist/engine/kernels/codes.js';
import { GraphKernel, NONE } from '#dist/engine/kernels/graph.js';
import { layoutOf } from '#dist/engine/layout.js';
import { createRandom } from '#dist/engine/random.js';
import { packSignature } from '#dist/engine/signature.js';
import { Encoder } from '#dist/index/filter/encoder.js';
import { fitProjection } from '#dist/index/filter/projection.js';
import { fitGroupings } from '#dist/index/filter/groups.js';
import { Summariser } from '#dist/index/filter/summariser.js';
import { l1, sum } from '../../engine/distance/reference.js';
import {
  anyPoseProfile,
  familySignatures,
  plainProfile,
  randomSignature,
  rawBlocks,
} from '../../helpers/signatures.js';

const seeded = (numRuns, check) =>
  fc.assert(
    fc.property(fc.nat(), (seed) => void check(createRandom(seed), seed)),
    { seed: 5, numRuns },
  );
const list = (length, value) => Array.from({ length }, (_, i) => value(i));
const integers = (random, length, low, high) =>
  list(length, () => low + Math.floor(random() * (high - low + 1)));
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
const squaredL2 = (a, b) => sum(a.map((value, i) => (value - b[i]) ** 2));

test('the code kernels equal their twins', (t) => {
  seeded(10, (random) => {
    const kernel = new CodesKernel(65536);
    const filled = (type, values) => kernel.filled(type, values);
    const words = integers(random, 48, 0, 1300);
    const weights = list(40, () => 2 ** Math.floor(9 * random()));
    const roots = kernel.array(Int16Array, 40);
    kernel.roots(filled(Uint16Array, words), 8, filled(Float32Array, weights), roots);
    const powers = weights.map((weight, i) => (weight * words[8 + i]) ** 0.75);
    t.true(powers.every((power, i) => Math.abs(roots[i] - power) <= 0.501 + 0.07 * power));

    const [factors, groups, starts] = [
      list(48, () => random() / 9),
      integers(random, 48, 0, 15),
      list(16, () => -99 * random()),
    ];
    const sums = kernel.array(Uint8Array, 16);
    const grouping = {
      factors: filled(Float64Array, factors),
      groups: filled(Uint16Array, groups),
      starts: filled(Float64Array, starts),
      sums: kernel.array(Float64Array, 16),
    };
    kernel.sumGroups(filled(Uint16Array, words), grouping, sums);
    const totals = starts.map(
      (start, group) =>
        start +
        dot(
          words,
          factors.map((factor, i) => factor * (groups[i] === group)),
        ),
    );
    t.deepEqual(
      [...sums],
      totals.map((total) => Math.min(255, Math.max(0, Math.floor(total)))),
    );

    const vectors = list(32, () => integers(random, 40, -99, 99));
    const matrix = { rows: 32, columns: 40, values: Float32Array.from(vectors.flat()) };
    const products = kernel.array(Int32Array, 32);
    kernel.project(roots, filled(Int16Array, interleaveBasis(matrix, 1)), products);
    t.deepEqual(
      [...products],
      vectors.map((vector) => dot(vector, roots)),
    );

    const right = list(40, () => integers(random, 8, -9, 9));
    const { values } = multiply(matrix, { rows: 40, columns: 8, values: Float32Array.from(right.flat()) });
    t.deepEqual(
      [...values],
      vectors.flatMap((row) =>
        list(8, (j) =>
          dot(
            row,
            right.map((values) => values[j]),
          ),
        ),
      ),
    );
  });
});

test('orthonormal rows span the same space, and a dependent row becomes zero', (t) => {
  const random = createRandom(2);
  const rows = list(3, () => integers(random, 16, -9, 9));
  rows.push(rows[0].map((value, i) => value - 2 * rows[2][i]));
  const { values } = orthonormalise({ rows: 4, columns: 16, values: Float32Array.from(rows.flat()) });
  const found = list(4, (row) => [...values.subarray(16 * row, 16 * row + 16)]);
  const rounded = (value) => Math.round(1e3 * value) / 1e3 + 0;
  t.deepEqual(
    found.map((a) => found.map((b) => rounded(dot(a, b)))),
    list(4, (i) => list(4, (j) => Number(i === j && i < 3))),
  );
  for (const row of rows) t.is(rounded(sum(found.map((axis) => dot(axis, row) ** 2))), dot(row, row));
});

test('on a complete graph, the walk equals its twin', (t) => {
  seeded(20, (random) => {
    const [nodes, k, hidden] = [30, 12, 5];
    const reach = { reach: 0.01, edge: 1e6 * (0.5 + random()), mostRemote: 1.5 };
    const graph = GraphKernel.create({ rows: nodes, levels: [nodes] });
    const [key, ...keys] = list(nodes + 1, () => integers(random, 128, -127, 127));
    graph.arrays.keys.set(keys.flat());
    graph.arrays.twins.fill(NONE);
    graph.arrays.links[0].set(list(32 * nodes, (i) => (i % 32 < nodes ? i % 32 : NONE)));
    graph.open.set(list(nodes, (i) => i % 4));
    graph.query.code.set(key);

    const distanceOf = (node) => squaredL2(keys[node], key);
    const open = list(nodes, (i) => i)
      .filter((i) => i % 4 && i !== hidden)
      .sort((a, b) => distanceOf(a) - distanceOf(b));
    const grown = reach.reach * (1 + 3 * Math.min(reach.mostRemote, distanceOf(open[9]) / reach.edge) ** 2);
    const radius = (passed) =>
      (1 + grown * Math.sqrt(k / Math.max(k, passed))) ** 2 * distanceOf(open[k - 1]) + 43;
    t.deepEqual(
      [...graph.found.subarray(0, graph.walk({ k, budget: nodes, hidden }, reach))],
      open.filter((node, passed) => distanceOf(node) <= radius(passed)),
    );
    t.is(graph.walk({ k, budget: 3 }, { ...reach, reach: 9 }), -1);
  });
});

/** The L1 of two summaries, in the best pose of their outlines if they have any. */
function summaryL1(a, b, steps, outlined) {
  const inPose = (shuffle) => (i) =>
    outlined && i >= 128 ? 128 + 8 * (shuffle[4 * ((i - 128) >> 3)] >> 2) + (i & 7) : i;
  const l1 = (placeOf) => sum(a.map((value, i) => steps[i >> 4] * Math.abs(value - b[placeOf(i)])));
  return Math.min(...poseShuffles().map((shuffle) => l1(inPose(shuffle))));
}

/** The sum of the `parts` least distances from a fragment of `a` to its nearest in `b`. */
const leastSum = (a, b, parts, distance) =>
  sum(
    a
      .map((x) => Math.min(...b.map((y) => distance(x, y))))
      .sort((x, y) => x - y)
      .slice(0, parts),
  );

test('the estimates from sketches and summaries equal their twins', (t) => {
  seeded(20, (random, seed) => {
    const [rows, outlined] = [6, seed % 2 === 0];
    const graph = GraphKernel.create({ rows, levels: [0] });
    const [sketch, ...sketches] = list(rows + 1, () => list(8, () => integers(random, 16, -127, 127)));
    const [summary, ...summaries] = list(rows + 1, () => integers(random, 384, 0, 255));
    const steps = integers(random, 24, 1, 200).map((step, run) => (outlined && run >= 8 ? 77 : step));
    const stored = (fragments) => list(128, (i) => fragments[(i >> 1) & 7][2 * (i >> 4) + (i & 1)]);
    graph.arrays.sketches.set(sketches.flatMap(stored));
    graph.arrays.summaries.set(summaries.flat());
    graph.query.code.set(stored(sketch), 128);
    graph.query.summary.set(summary);
    graph.query.steps.set(steps);
    graph.prepareSummary(outlined);

    const globals = summaries.map((other) => summaryL1(summary, other, steps, outlined));
    graph.boundAll();
    globals.forEach((global, row) => {
      t.is(graph.measure(row, global + 1), global);
      const cut = graph.measure(row, global - 5000);
      t.true(graph.globals[row] <= cut && cut >= global - 5000 && cut <= global);
    });

    const parts = 1 + Math.floor(8 * random());
    const l2 = (a, b) => Math.sqrt(squaredL2(a, b));
    const locals = sketches.map(
      (other) => (leastSum(sketch, other, parts, l2) + leastSum(other, sketch, parts, l2)) / (2 * parts),
    );

    const [own, other] = [sketch, sketches[2]].map((fragments) =>
      fragments.map((values) => values.map((value) => value + 127)),
    );
    graph.query.fragmentSummary.set(stored(own));
    graph.arrays.fragmentSummaries.set(stored(other), 2 * 128);
    t.is(
      graph.leastPairs(2, parts),
      Math.max(leastSum(own, other, parts, l1), leastSum(other, own, parts, l1)),
    );

    const [slope, k, most] = [1000, 2, 1.01];
    const estimateOf = (row) => globals[row] + slope * locals[row];
    const listed = [3, 1, 5, 0, 4];
    const ranked = listed.toSorted((a, b) => estimateOf(a) - estimateOf(b));
    graph.found.set(listed);
    t.deepEqual(
      [...graph.found.subarray(0, graph.estimate(listed.length, { parts, floor: 0, slope, k, most }))],
      ranked.filter((row) => estimateOf(row) <= most * estimateOf(ranked[k - 1])),
    );
    listed.forEach((row, i) => t.true(Math.abs(graph.locals[i] - locals[row]) < 1e-3));
  });
});

test('no summary rules a shape out at its own distance, also for shapes unlike the sample', (t) => {
  for (const profile of [plainProfile, anyPoseProfile(4, 4), anyPoseProfile(7, 5)]) {
    const layout = layoutOf(profile);
    const family = familySignatures(profile, { count: 40, families: 4, spread: 0.01 });
    const summariser = new Summariser(
      layout,
      fitGroupings(
        layout,
        family.map(({ words }) => words),
      ),
    );
    const graph = GraphKernel.create({ rows: 1, levels: [0] });
    let tightest = [0, 0];
    seeded(60, (_, seed) => {
      const [a, b] = [family[seed % 40], seed % 3 ? family[seed % 37] : randomSignature(profile, seed)];
      summariser.setQuery(a.words, graph);
      summariser.summarise(b.words, graph, 0);
      const matching = { parts: seed % 9, localWeight: seed % 4 };
      const { global, distance } = compareSignatures(profile, a, b, matching);
      const local = summariser.localBounds(a.words, graph, matching)(0);
      const shares = [
        graph.measure(0, Infinity) / summariser.limitFor(global),
        local / summariser.limitFor(distance - global),
      ];
      t.true(shares.every((share) => share < 1));
      tightest = tightest.map((share, i) => Math.max(share, shares[i]));
    });
    t.true(tightest[0] > 0.3 && tightest[1] > 0.05, `the bounds reach only ${tightest}`);
  }
});

test('a key is the same in every pose and order of fragments', (t) => {
  const profile = anyPoseProfile(4, 4);
  const layout = layoutOf(profile);
  const sample = familySignatures(profile, { count: 40 }).map(({ words }) => words);
  const encoder = Encoder.of(layout, Encoder.fit(layout, 1, sample));
  const keyOf = (blocks) => {
    const code = new Int16Array(256);
    encoder.encode(packSignature(profile, blocks).words, code);
    return [...code.subarray(0, 128)];
  };
  const random = createRandom(1);
  const [global, ...fragments] = rawBlocks(profile, () => Math.floor(99 * random()));
  for (const shuffle of poseShuffles()) {
    const posed = global.map((values, s) =>
      s < 2 ? values : values.map((_, i) => values[i - (i % 128) + shuffle[i % 128]]),
    );
    t.deepEqual(keyOf([posed, ...fragments.toReversed()]), keyOf([global, ...fragments]));
  }
  t.notDeepEqual(keyOf(rawBlocks(profile, random)), keyOf([global, ...fragments]));
});

test('a projection keeps the distances within a subspace that it can hold', (t) => {
  const random = createRandom(1);
  const axes = list(5, () => integers(random, 64, -40, 40));
  const items = list(50, () => {
    const amounts = integers(random, 5, -9, 9);
    return list(
      64,
      (i) =>
        1000 +
        dot(
          amounts,
          axes.map((axis) => axis[i]),
        ),
    );
  });
  const { basis } = fitProjection(items, 64, 16);
  const project = (item) =>
    list(16, (row) => sum(item.map((value, i) => value * basis[32 * (i >> 1) + 2 * row + (i & 1)])) / 32767);
  for (const item of items.slice(1)) {
    t.true(Math.abs(squaredL2(project(item), project(items[0])) / squaredL2(item, items[0]) - 1) < 0.01);
  }
});
