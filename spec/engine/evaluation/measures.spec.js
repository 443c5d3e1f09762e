import test from 'ava';
import { classmateRanks, measuresOf, precisionsOf } from '#dist/engine/evaluation/measures.js';
import { judgeRanking, queriesOf, UNCLASSIFIED } from '#dist/engine/evaluation/quality.js';
import { createRandom } from '#dist/engine/random.js';

const near = (t, found, expected) =>
  t.true(Math.abs(found - expected) < 1e-12, `${found} is not ${expected}`);

test('the measures match a ranking worked out on paper', (t) => {
  const { nn, firstTier, secondTier, e, dcg } = measuresOf(Uint32Array.of(1, 4, 8, 64), 100);
  t.deepEqual([nn, firstTier, secondTier], [1, 2 / 4, 3 / 4]);
  near(t, e, 2 / (32 / 3 + 4 / 3));
  near(t, dcg, (1 + 1 / 2 + 1 / 3 + 1 / 6) / (1 + 1 + 1 / Math.log2(3) + 1 / 2));
});

test('E looks at the whole ranking when it is shorter than 32', (t) => {
  near(t, measuresOf(Uint32Array.of(2, 3), 5).e, 2 / (5 / 2 + 1));
});

test('ranks equal those of a full sort that puts strangers first among ties', (t) => {
  const random = createRandom(1);
  const draw = (below) => Array.from({ length: 40 }, () => Math.floor(below * random()));
  for (let run = 0; run < 200; run++) {
    const [labels, scores, query] = [draw(4), draw(12), run % 40];
    const isClassmate = (i) => labels[i] === labels[query];
    const expected = [...labels.keys()]
      .filter((i) => i !== query)
      .sort((a, b) => scores[a] - scores[b] || isClassmate(a) - isClassmate(b))
      .flatMap((i, place) => (isClassmate(i) ? [place + 1] : []));
    t.deepEqual([...classmateRanks(scores, labels, query)], expected);
  }
});

test('a distance that tells nothing apart scores nothing, however the shapes are ordered', (t) => {
  const quality = judgeRanking([0, 0, 0, 1, 1, 1, 2, 2, 2], () => Array(9).fill(1));
  t.like(quality, { nn: 0, firstTier: 0, secondTier: 0, queries: 9 });
});

test('precision is interpolated between classmates, and absent below the first', (t) => {
  const precisions = precisionsOf(Uint32Array.of(1, 4));
  t.true(precisions.slice(0, 9).every(Number.isNaN));
  t.deepEqual([precisions[9], precisions[14], precisions[19]], [1, 0.75, 0.5]);
});

test('shapes with no classmate are ranked but are not queries', (t) => {
  const labels = [0, 0, 1, UNCLASSIFIED, UNCLASSIFIED];
  t.deepEqual(queriesOf(labels), [0, 1]);
  t.is(judgeRanking(labels, (query) => (query ? [1, 0, 2, 2, 2] : [0, 2, 3, 1, 3])).nn, 0.5);
});
