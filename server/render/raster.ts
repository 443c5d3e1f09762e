import type { Mesh } from '../../index/index.js';
import type { Camera } from './camera.js';

/** A square picture of a mesh, row by row from the top. */
export interface Raster {
  side: number;
  /** Height towards the eye, in pixels. It is `-Infinity` where there is no surface. */
  depth: Float32Array;
  /** How brightly the surface is lit, from 0 to 1. */
  light: Float32Array;
}

/** The share of the picture's side that the model spans. */
const FILL = 0.86;

/** Each vertex as column, row and depth in pixels, with the model centred in the picture. */
function project({ positions, indices }: Mesh, camera: Camera, side: number): Float32Array {
  const used = new Uint8Array(positions.length / 3);
  for (let i = 0; i < indices.length; i++) used[indices[i]] = 1;

  const spans = camera.map(([x, y, z]) => {
    let low = Infinity;
    let high = -Infinity;
    for (let vertex = 0, i = 0; vertex < used.length; vertex++, i += 3) {
      if (used[vertex] === 0) continue;
      const along = x * positions[i] + y * positions[i + 1] + z * positions[i + 2];
      if (along < low) low = along;
      if (along > high) high = along;
    }
    return { middle: (low + high) / 2, length: high - low };
  });

  const scale = (FILL * side) / Math.max(spans[0].length, spans[1].length);
  const points = new Float32Array(positions.length);
  camera.forEach(([x, y, z], axis) => {
    const { middle } = spans[axis];
    const factor = axis === 1 ? -scale : scale;
    for (let i = 0; i < positions.length; i += 3) {
      const along = x * positions[i] + y * positions[i + 1] + z * positions[i + 2];
      points[i + axis] = side / 2 + factor * (along - middle);
    }
  });
  return points;
}

/** A key light at the upper left, a weak fill at the right, and sky. Winding plays no part. */
function lightOn(slopeX: number, slopeY: number): number {
  const towards = 1 / Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1);
  const right = -slopeX * towards;
  const up = slopeY * towards;
  const key = Math.max(0, -0.48 * right + 0.58 * up + 0.66 * towards);
  const fill = Math.max(0, 0.8 * right - 0.1 * up + 0.59 * towards);
  return Math.min(1, 0.22 + 0.05 * up + 0.72 * key + 0.2 * fill);
}

/** Draws a mesh orthographically. The time is linear in the triangles and in the pixels they cover. */
export function rasterize(mesh: Mesh, camera: Camera, side: number): Raster {
  const { indices } = mesh;
  const points = project(mesh, camera, side);
  const depth = new Float32Array(side * side).fill(-Infinity);
  const light = new Float32Array(side * side);

  for (let i = 0; i < indices.length; i += 3) {
    let top = 3 * indices[i];
    let middle = 3 * indices[i + 1];
    let bottom = 3 * indices[i + 2];
    if (points[top + 1] > points[middle + 1]) [top, middle] = [middle, top];
    if (points[middle + 1] > points[bottom + 1]) [middle, bottom] = [bottom, middle];
    if (points[top + 1] > points[middle + 1]) [top, middle] = [middle, top];
    const y0 = points[top + 1];
    const y1 = points[middle + 1];
    const y2 = points[bottom + 1];
    // Most triangles of a huge mesh lie between two rows.
    if (Math.ceil(y0) >= y2) continue;

    const x0 = points[top];
    const x1 = points[middle];
    const x2 = points[bottom];
    const z0 = points[top + 2];
    const twiceArea = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0);
    if (twiceArea === 0) continue;
    const dz1 = points[middle + 2] - z0;
    const dz2 = points[bottom + 2] - z0;
    const slopeX = (dz1 * (y2 - y0) - dz2 * (y1 - y0)) / twiceArea;
    const slopeY = (dz2 * (x1 - x0) - dz1 * (x2 - x0)) / twiceArea;
    const lit = lightOn(slopeX, slopeY);

    for (let y = Math.ceil(y0); y < y2; y++) {
      // Both triangles at an edge compute it from its upper end, so no pixel falls between them.
      const long = x0 + ((x2 - x0) * (y - y0)) / (y2 - y0);
      const short =
        y < y1 ? x0 + ((x1 - x0) * (y - y0)) / (y1 - y0) : x1 + ((x2 - x1) * (y - y1)) / (y2 - y1);
      const first = Math.ceil(Math.min(long, short)) | 0;
      const end = (y * side + Math.ceil(Math.max(long, short))) | 0;
      let z = z0 + slopeX * (first - x0) + slopeY * (y - y0);
      for (let pixel = (y * side + first) | 0; pixel < end; pixel++, z += slopeX) {
        if (z <= depth[pixel]) continue;
        depth[pixel] = z;
        light[pixel] = lit;
      }
    }
  }
  return { side, depth, light };
}
