// Principal components by subspace iteration (Halko, Martinsson and Tropp 2011). L2 is the same in any basis of
// a subspace, so the components need only be roughly in order, and no eigenproblem is solved.
import { interleaveBasis, multiply, orthonormalise } from '../../engine/kernels/codes.js';
import { createRandom } from '../../engine/random.js';
import { centred, dot, rowOf, transpose, zeros } from './matrix.js';

const ROUNDS = 1;
/** A component of less than this share of the greatest spread is levelled no further. */
const LEAST_SPREAD = 0.01;
/** The length of a basis vector in integers. Features of up to twice this length cannot overflow a product. */
export const BASIS_LENGTH = 32767;

/** Value i of a code is `scales[i] * (product with basis vector i - offsets[i])`. */
export interface Projection {
  basis: Int16Array;
  offsets: number[];
  /** They take the sample's largest value to the end of a signed byte. */
  scales: number[];
}

/**
 * Fits `size` components, a multiple of 16, to items of `length` values, a multiple of 8. Each is divided by its
 * spread to the power `levelling`, since the lesser ones also stand for all those that are left out.
 */
export function fitProjection(
  items: Int16Array[],
  length: number,
  size: number,
  levelling: number = 0,
): Projection {
  const { sample, mean } = centred(items, length);
  const transposed = transpose(sample);
  const random = createRandom(1);
  let scores = zeros(size, sample.rows);
  scores.values = scores.values.map(() => random() - 0.5);
  let components = zeros(size, length);
  for (let round = 0; round <= ROUNDS; round++) {
    components = orthonormalise(multiply(scores, sample));
    scores = multiply(components, transposed);
  }
  const spreads = Array.from({ length: size }, (_, i) => Math.sqrt(dot(rowOf(scores, i), rowOf(scores, i))));
  const floor = 1 + LEAST_SPREAD * Math.max(...spreads);
  const gains = spreads.map((spread) => Math.max(floor, spread) ** -levelling);
  const largest = Math.max(
    ...gains.map(
      (gain, i) => gain * rowOf(scores, i).reduce((most, score) => Math.max(most, Math.abs(score)), 1),
    ),
  );
  return {
    basis: interleaveBasis(components, BASIS_LENGTH),
    offsets: Array.from({ length: size }, (_, i) => BASIS_LENGTH * dot(rowOf(components, i), mean)),
    scales: gains.map((gain) => (127 * gain) / (BASIS_LENGTH * largest)),
  };
}
