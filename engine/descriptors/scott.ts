import type { Bandwidths } from '../kernels/gauss.js';
import { OBSERVATION_FLOATS, WEIGHT, type Observations } from '../kernels/observations.js';

/** A flat sheet has no spread at all along some coordinates, and its kernel would miss every target. */
export const NARROWEST_BANDWIDTH = 0.08;

/**
 * Scott's rule, diagonal: each coordinate's standard deviation times (sum of squared weights)^(1 / (d + 4)),
 * for a feature of `dimensions` d and weights that sum to 1.
 */
export function scottBandwidths(observations: Observations, dimensions: number = 4): Bandwidths {
  const sums = new Float64Array(OBSERVATION_FLOATS);
  const squares = new Float64Array(OBSERVATION_FLOATS);
  observations((batch) => {
    for (let at = 0; at < batch.length; at += OBSERVATION_FLOATS) {
      const weight = batch[at + WEIGHT];
      sums[WEIGHT] += weight;
      squares[WEIGHT] += weight * weight;
      for (let i = 0; i < WEIGHT; i++) {
        sums[i] += weight * batch[at + i];
        squares[i] += weight * batch[at + i] ** 2;
      }
    }
  });
  const total = sums[WEIGHT];
  const factor = (squares[WEIGHT] / total ** 2) ** (1 / (dimensions + 4));
  return [0, 1, 2, 3].map((i) => {
    const variance = Math.max(0, squares[i] / total - (sums[i] / total) ** 2);
    return Math.max(NARROWEST_BANDWIDTH, factor * Math.sqrt(variance));
  }) as Bandwidths;
}
