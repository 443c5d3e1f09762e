// Gaussian kernel sums, fast. The kernel is a product over the coordinates. Its magnitude factor is taken
// exactly. For the rest, observations are shared among the nodes of a grid, and only the nodes meet the
// targets, so the cost is observations + nodes x targets and not observations x targets.
//
// Sharing is linear interpolation of the kernel. With cells a third of a bandwidth wide, that is off by at
// most (1/3)^2 / 8 of the kernel's peak along each of the three axes.
import type { Vector3 } from '../mesh.js';
import { Kernel } from './kernel.js';
import { roundUp } from './matrix.js';
import { OBSERVATION_FLOATS, type Observations } from './observations.js';
import { allocateFloats, scoped, type Calls } from './workspace.js';

const CELLS_PER_BANDWIDTH = 3;
/** No sum is off by more than this times the observations' total weight. */
export const GAUSS_ERROR_BOUND = 3 / (8 * CELLS_PER_BANDWIDTH ** 2);
/** Smaller factors are dropped, since their products would be subnormal numbers, which are slow. */
const NEGLIGIBLE = 1e-6;

/** Along x, y, z and the magnitude. */
export type Bandwidths = [number, number, number, number];

type Exports = Calls<'spread' | 'gather'>;

let shared: Kernel<Exports> | undefined;

/**
 * Prepares to sum weight x exp(-|offset / bandwidths|^2 / 2) over observations, at each magnitude with each
 * point. The sums come as one ring of points a magnitude.
 */
export function gaussTransform(
  magnitudes: number[],
  points: Vector3[],
  bandwidths: Bandwidths,
): (observations: Observations) => Float32Array {
  const cells = bandwidths.slice(0, 3).map((bandwidth) => Math.ceil((2 * CELLS_PER_BANDWIDTH) / bandwidth));
  const levels = [...new Set(points.map(([, , z]) => Math.fround(z)))];
  const levelOf = Int32Array.from(points, ([, , z]) => levels.indexOf(Math.fround(z)));
  const coordinates = [points.map(([x]) => x), points.map(([, y]) => y), levels];
  const factors = new Float32Array(
    cells.reduce((sum, count, axis) => sum + (count + 1) * coordinates[axis].length, 0),
  );
  let next = 0;
  cells.forEach((count, axis) => {
    for (let line = 0; line <= count; line++) {
      for (const coordinate of coordinates[axis]) {
        const factor = Math.exp(-0.5 * (((2 * line) / count - 1 - coordinate) / bandwidths[axis]) ** 2);
        factors[next++] = factor < NEGLIGIBLE ? 0 : factor;
      }
    }
  });
  const rings = roundUp(magnitudes.length, 4);
  const padded = new Float32Array(rings);
  padded.set(magnitudes);
  const nodes = (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1);

  return (observations) => {
    const kernel = (shared ??= new Kernel<Exports>('gauss'));
    return scoped(kernel, () => {
      const sizes = kernel.copyIn(new Float32Array([...cells, 1]));
      const centres = kernel.copyIn(padded);
      const grid = allocateFloats(kernel, nodes * rings);
      observations((batch) =>
        scoped(kernel, () => {
          const count = batch.length / OBSERVATION_FLOATS;
          kernel.exports.spread(kernel.copyIn(batch), count, sizes, centres, rings, bandwidths[3], grid);
        }),
      );
      const out = allocateFloats(kernel, rings * points.length);
      const [table, targetLevels] = [kernel.copyIn(factors), kernel.copyIn(levelOf)];
      const column = kernel.allocate(16 * levels.length);
      kernel.exports.gather(
        grid,
        sizes,
        rings,
        table,
        points.length,
        levels.length,
        targetLevels,
        column,
        out,
      );
      const byTarget = kernel.view(Float32Array, out, rings * points.length);
      const sums = new Float32Array(magnitudes.length * points.length);
      for (let i = 0; i < sums.length; i++)
        sums[i] = byTarget[(i % points.length) * rings + Math.floor(i / points.length)];
      return sums;
    });
  };
}
