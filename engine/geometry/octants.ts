import { TRIANGLE_FLOATS, type Surface } from '../kernels/surface.js';
import type { Mesh } from '../mesh.js';
import { withPosedSurface } from './pose.js';
import { fromAxes, mix } from './vectors.js';

/** A corner this near a cutting plane lies in it, in units of the mean radius. */
const IN_PLANE = 5e-4;
/** An octant with less than this share of the area is empty. */
const SLIVER = 1e-4;

/**
 * Clips a posed surface into its eight fragments, and lends each that is not empty to `work`, which may
 * change it. Bits 0, 1 and 2 of a fragment's number are set where x, y and z are negative.
 */
export function mapOctants<T>(surface: Surface, work: (fragment: Surface) => T): (T | undefined)[] {
  const split = (part: Surface, axis: number): (T | undefined)[] => {
    if (axis < 0) return [part.area > SLIVER * surface.area ? work(part) : undefined];
    return ([1, -1] as const).flatMap((side) =>
      part.scoped(() => split(part.clip(axis, side, IN_PLANE), axis - 1)),
    );
  };
  return split(surface, 2);
}

/** The eight fragments in the signature's order: nine numbers a triangle, in the mesh's own coordinates. */
export function octantsOf(mesh: Mesh): Float64Array[] {
  return withPosedSurface(mesh, (surface, { centre, axes, radius }) => {
    const fragments = mapOctants(surface, (fragment) => {
      const posed = fragment.floats();
      const positions = new Float64Array(9 * fragment.count);
      for (let from = 0, to = 0; from < posed.length; from += TRIANGLE_FLOATS / 3, to += 3) {
        positions.set(
          mix(centre, 1, fromAxes(axes, [posed[from], posed[from + 1], posed[from + 2]]), radius),
          to,
        );
      }
      return positions;
    });
    return fragments.map((positions) => positions ?? new Float64Array());
  });
}
