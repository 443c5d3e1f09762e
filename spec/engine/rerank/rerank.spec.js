import test from 'ava';
import { createRandom } from '#dist/engine/random.js';
import { LONGEST_LOOKUP, POOL, rerank } from '#dist/engine/rerank/rerank.js';

/** Points in the plane as a collection, searched from `query`: a point, or the slot of one. */
function collectionOf(points, query) {
  const self = typeof query === 'number' ? query : undefined;
  const nearestTo = ([x, y], without, count) =>
    points
      .map(([px, py], slot) => ({ slot, distance: Math.hypot(px - x, py - y) }))
      .filter(({ slot }) => slot !== without)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, count);
  const lookups = [];
  return {
    self,
    lookups,
    nearest: (count) => nearestTo(points[self] ?? query, self, count),
    neighboursOf(slot, count) {
      lookups.push(count);
      return nearestTo(points[slot], slot, count);
    },
  };
}

function cloud(count, seed) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => [random(), random()]);
}

/** A long row of 30 points, and a crowd of strangers that is nearer to its start than its far end is. */
const rowAndCrowd = [
  ...Array.from({ length: 30 }, (_, x) => [x + 0.1 * Math.sin(x), 0]),
  ...cloud(60, 9).map(([x, y]) => [5 * x - 3, 5 * y + 7]),
];
const inRow = (results) => results.filter(({ slot }) => slot < 30).length;

test('results follow the family of the query past strangers that are nearer', (t) => {
  const collection = collectionOf(rowAndCrowd, [-1, 0]);
  t.is(inRow(collection.nearest(12)), 7);
  t.is(inRow(rerank(collection, 12)), 12);
});

test('copies of a neighbour do not cut the query off from the rest of its family', (t) => {
  const copies = Array.from({ length: 8 }, (_, i) => [rowAndCrowd[1][0], i / 1000]);
  const results = rerank(collectionOf([...rowAndCrowd, ...copies], [-1, 0]), 18);
  t.is(results.filter(({ slot }) => slot >= rowAndCrowd.length).length, 8);
  t.is(inRow(results), 10);
});

test('results keep their exact distances, and are the same for any k', (t) => {
  const collection = collectionOf(cloud(400, 1), [0.3, 0.6]);
  const all = rerank(collection, 1000);
  t.deepEqual(
    all.map(({ slot, distance }) => ({ slot, distance })).sort((a, b) => a.distance - b.distance),
    collection.nearest(400),
  );
  for (const k of [1, 10, 200]) t.deepEqual(rerank(collection, k), all.slice(0, k));
});

test('a stored query ranks the others as it would from outside the collection', (t) => {
  const points = cloud(200, 2);
  t.deepEqual(
    rerank(collectionOf(points, 199), 50),
    rerank(collectionOf(points.slice(0, -1), points[199]), 50),
  );
});

test('the lookups are as few and as short for a large collection and a large k', (t) => {
  const collection = collectionOf(cloud(2000, 3), 0);
  t.is(rerank(collection, 1500).length, 1500);
  t.true(collection.lookups.length <= POOL);
  t.is(Math.max(...collection.lookups), LONGEST_LOOKUP);
});

for (const count of [1, 30, 500]) {
  test(`${count} exact copies of the query stay first, and a near one comes next`, (t) => {
    const query = [1.2, 0.5];
    const points = [...cloud(200, 4), [1.21, 0.5], ...Array(count).fill(query)];
    const results = rerank(collectionOf(points, query), count + 10);
    t.true(results.slice(0, count).every(({ distance }) => distance === 0));
    t.is(results[count].slot, 200);
    t.true(results.every(({ score }) => Number.isFinite(score)));
  });
}

test('identical shapes get one score, also at the edge of the pool', (t) => {
  const points = cloud(70, 5).flatMap((point) => Array(4).fill(point));
  const results = rerank(collectionOf(points, [0.5, 0.5]), points.length);
  t.is(new Set(results.map(({ score }) => score)).size, 70);
});

test('collections of no, one and two shapes give what they have', (t) => {
  for (const size of [0, 1, 2]) {
    const results = rerank(collectionOf(rowAndCrowd.slice(0, size), [-1, 0]), 10);
    t.deepEqual(
      results.map(({ slot }) => slot),
      [0, 1].slice(0, size),
    );
  }
});
