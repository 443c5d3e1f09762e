import test from 'ava';
import { sphereDirections } from '#dist/engine/geometry/directions.js';
import { GAUSS_ERROR_BOUND, gaussTransform } from '#dist/engine/kernels/gauss.js';
import { createRandom } from '#dist/engine/random.js';
import { assertClose, range, sum } from '../../helpers/surfaces.js';

const POINTS = sphereDirections(2);
const MAGNITUDES = [0.2, 0.6, 1, 1.4, 1.8];

function plainSums(observations, bandwidths) {
  const kernel = (target, values) =>
    Math.exp(-sum(target.map((x, i) => ((x - values[i]) / bandwidths[i]) ** 2)) / 2);
  return MAGNITUDES.flatMap((magnitude) =>
    POINTS.map((point) =>
      sum(observations.map((values) => values[4] * kernel([...point, magnitude], values))),
    ),
  );
}

const fastSums = (observations, bandwidths) =>
  gaussTransform(
    MAGNITUDES,
    POINTS,
    bandwidths,
  )((visit) => observations.forEach((values) => visit(Float32Array.from(values))));

test('the error bound holds for a lone observation on a target, which is the worst case', (t) => {
  const random = createRandom(1);
  for (const point of POINTS.slice(0, 60)) {
    const bandwidths = range(4).map(() => 0.08 + 0.4 * random());
    const observations = [[...point, 1, 1]];
    assertClose(
      t,
      fastSums(observations, bandwidths),
      plainSums(observations, bandwidths),
      GAUSS_ERROR_BOUND,
    );
  }
});

test('many observations, some on the rim of the grid, give sums within 2% in L1', (t) => {
  const random = createRandom(2);
  const coordinate = () => Math.max(-1, Math.min(1, 2.2 * random() - 1.1));
  const observations = range(300).map(() => [...range(3).map(coordinate), 2 * random(), random()]);
  const bandwidths = [0.35, 0.25, 0.2, 0.2];
  const expected = plainSums(observations, bandwidths);
  const errors = fastSums(observations, bandwidths).map((value, i) => Math.abs(value - expected[i]));
  t.true(sum(errors) < 0.02 * sum(expected));
});
