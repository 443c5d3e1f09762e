import test from 'ava';
import fc from 'fast-check';
import { compareSignatures } from 'octomatch';
import { poseShuffles } from '#dist/engine/geometry/directions.js';
import { CodesKernel, interleaveBasis, multiply } from '#dist/engine/kernels/codes.js';
import { GraphKernel, NONE } from '#dist/engine/kernels/graph.js';
import { layoutOf } from '#dist/engine/layout.js';
import { createRandom } from '#dist/engine/random.js';
import { packSignature } from '#dist/engine/signature.js';
import { Encoder } from '#dist/index/filter/encoder.js';
import { fitProjection } from '#dist/index/filter/projection.js';
import { fitGroups, Summariser } from '#dist/index/filter/summariser.js';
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
    const filled = (type, values) => Object.assign(kernel.array(type, values.length), values);
    const words = integers(random, 48, 0, 1300);
    const weights = list(40, () => 2 ** Math.floor(12 * random()));
    const roots = kernel.array(Int16Array, 40);
    kernel.roots(filled(Uint16Array, words), 8, filled(Float32Array, weights), roots);
    t.true(weights.every((weight, i) => Math.abs(roots[i] - Math.sqrt(weight * words[8 + i])) <= 0.501));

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

    const rows = list(5, () => integers(random, 48, 0, 1300));
    const l1s = kernel.array(Uint32Array, 5);
    kernel.scanL1(filled(Uint16Array, words), filled(Uint16Array, rows.flat()), l1s);
    t.deepEqual(
      [...l1s],
      rows.map((row) => l1(row, words)),
    );
  });
});

test('on a complete graph, the walk and the sketches equal their twins', (t) => {
  seeded(20, (random) => {
    const nodes = 30;
    const graph = GraphKernel.create({ rows: nodes, levels: [nodes] });
    const keys = list(nodes, () => integers(random, 128, -127, 127));
    const sketchOf = () => list(8, () => integers(random, 16, -127, 127));
    const stored = (sketch) => list(128, (i) => sketch[(i >> 1) & 7][2 * (i >> 4) + (i & 1)]);
    const [key, sketch, sketches] = [integers(random, 128, -127, 127), sketchOf(), list(nodes, sketchOf)];
    graph.arrays.keys.set(keys.flat());
    graph.arrays.sketches.set(sketches.flatMap(stored));
    graph.arrays.twins.fill(NONE);
    graph.arrays.links[0].set(list(32 * nodes, (i) => (i % 32 < nodes ? i % 32 : NONE)));
    graph.open.set(list(nodes, (i) => i % 4));
    graph.query.set([...key, ...stored(sketch)]);

    const open = list(nodes, (i) => i).filter((i) => i % 4 && i !== 5);
    const fifth = open.map((i) => squaredL2(keys[i], key)).sort((a, b) => a - b)[4];
    const found = [...graph.found.subarray(0, graph.walk({ k: 5, reach: 1.03, budget: nodes, hidden: 5 }))];
    t.deepEqual(
      found.toSorted((a, b) => a - b),
      open.filter((i) => squaredL2(keys[i], key) <= 1.03 ** 2 * (fifth + 43)),
    );

    const parts = 1 + Math.floor(8 * random());
    const side = (a, b) =>
      sum(
        a
          .map((x) => Math.min(...b.map((y) => Math.sqrt(squaredL2(x, y)))))
          .sort((x, y) => x - y)
          .slice(0, parts),
      );
    graph.estimateLocals(found.length, parts);
    const expected = found.map(
      (row) => (side(sketch, sketches[row]) + side(sketches[row], sketch)) / (2 * parts),
    );
    t.true(expected.every((value, i) => Math.abs(value - graph.locals[i]) < 1e-3));
    t.is(graph.walk({ k: 5, reach: 9, budget: 10 }), -1);
  });
});

test('no summary bound exceeds the global term', (t) => {
  for (const profile of [plainProfile, anyPoseProfile(4, 4), anyPoseProfile(7, 5)]) {
    const layout = layoutOf(profile);
    const family = familySignatures(profile, { count: 40, families: 2, spread: 0.01 });
    const summariser = new Summariser(
      layout,
      fitGroups(
        layout,
        family.map(({ words }) => words),
      ),
    );
    seeded(60, (_, seed) => {
      const [a, b] = [family[seed % 40], seed % 3 ? family[(seed + 2) % 40] : randomSignature(profile, seed)];
      const [x, y] = [a, b].map(({ words }) => [...summariser.summarise(words)].map(Math.floor));
      t.true(l1(x, y) <= summariser.widestL1(compareSignatures(profile, a, b).global));
    });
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
