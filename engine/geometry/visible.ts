// Observations of the surface that can be seen from outside. Models are often full of parts that nobody
// sees, and only a line of sight tells a face's outside from its inside, since winding does not.
import type { Matrix } from '../kernels/matrix.js';
import { MAGNITUDE, OBSERVATION_FLOATS, WEIGHT, type Observations } from '../kernels/observations.js';
import type { Surface } from '../kernels/surface.js';
import { depthViews, pixelSize } from '../kernels/views.js';

const SIDE = 64;

const batch = new Float32Array(OBSERVATION_FLOATS * SIDE * SIDE);

/** The gentler of the slopes to a pixel's two neighbours, since a steep one may be a step to another face. */
function slopeAt(before: number, height: number, after: number): number {
  if (before === 0) return after === 0 ? 0 : after - height;
  if (after === 0) return height - before;
  const rise = height - before;
  const next = after - height;
  return rise * next <= 0 ? 0 : Math.abs(rise) < Math.abs(next) ? rise : next;
}

/** One observation for each covered pixel of an image that was taken along `axis`, from `side` 1 or -1. */
function observeImage(image: Matrix, axis: number, side: number, pixel: number): Float32Array {
  const { rows, columns } = image;
  const heights = image.values();
  const across = axis === 0 ? 1 : 0;
  const down = axis === 2 ? 1 : 2;
  let next = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      const height = heights[at];
      if (height === 0) continue;
      const u = slopeAt(column > 0 ? heights[at - 1] : 0, height, column < columns - 1 ? heights[at + 1] : 0);
      const v = slopeAt(
        row > 0 ? heights[at - columns] : 0,
        height,
        row < rows - 1 ? heights[at + columns] : 0,
      );
      const facing = 1 / Math.sqrt(1 + u * u + v * v);
      const atCentre = height - SIDE / 2 - u * (column - (columns - 1) / 2) - v * (row - (rows - 1) / 2);
      batch[next + across] = -u * facing;
      batch[next + down] = -v * facing;
      batch[next + axis] = side * facing;
      batch[next + MAGNITUDE] = atCentre * facing * pixel;
      batch[next + WEIGHT] = pixel * pixel;
      next += OBSERVATION_FLOATS;
    }
  }
  return batch.subarray(0, next);
}

/** The tangent planes in the six depth images: the normal towards the viewer, and the signed distance. */
export function visibleTangentPlanes(surface: Surface): Observations {
  return (visit) =>
    depthViews(surface, SIDE).forEach(({ front, back }, axis) => {
      visit(observeImage(front, axis, 1, pixelSize(surface, SIDE)));
      visit(observeImage(back, axis, -1, pixelSize(surface, SIDE)));
    });
}
