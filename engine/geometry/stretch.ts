import type { Matrix3, Surface } from '../kernels/surface.js';
import type { Vector3 } from '../mesh.js';
import { dot, identity, ORIGIN, scaled, sumOf } from './vectors.js';

/** Added to each axis's share of the variance, so that a sheet's rounding error is not stretched into view. */
const LEAST_SHARE = 0.01;

/**
 * A copy of a posed surface with its short axes drawn out: all the way to equal spreads at a `strength` of 1,
 * and not at all at 0. Long and flat shapes otherwise crowd into a few directions and pixels, where they all
 * look alike. The copy is about as large as the original.
 */
export function stretchSurface(surface: Surface, variances: Vector3, strength: number): Surface {
  const shares = scaled(variances, 1 / sumOf(variances));
  const factors = shares.map((share) => (share + LEAST_SHARE) ** (-strength / 2)) as Vector3;
  const variance = dot(shares, factors.map((factor) => factor * factor) as Vector3);
  const axes = identity().map((axis, i) => scaled(axis, factors[i] / Math.sqrt(variance))) as Matrix3;
  return surface.transformed(ORIGIN, axes);
}
