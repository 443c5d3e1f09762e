import type { Mesh, Vector3 } from '../../index/index.js';

/** Directions in the mesh's coordinates: to the right of the picture, up it, and towards the eye. */
export type Camera = [Vector3, Vector3, Vector3];

/** CAD and printing tools put z up. Graphics tools, which write the other formats, put y up. */
export const isZUp = (name: string): boolean => /\.(stl|3mf|ste?p|ige?s)$/i.test(name);

const ELEVATION = 0.45;
/** Three-quarter views of the front, then of the side. */
const AZIMUTHS = [0.6, -0.6, 1.1, -1.1];
/** Similar models should be seen alike, so a later view must show this much more to be taken. */
const CLEARLY_MORE = 1.25;
const SAMPLED_TRIANGLES = 20_000;

function cameraAt(azimuth: number, zUp: boolean): Camera {
  const [sin, cos] = [Math.sin(azimuth), Math.cos(azimuth)];
  const [rise, level] = [Math.sin(ELEVATION), Math.cos(ELEVATION)];
  const direction = (x: number, up: number, front: number): Vector3 =>
    zUp ? [x, -front, up] : [x, up, front];
  return [
    direction(cos, 0, -sin),
    direction(-sin * rise, level, -cos * rise),
    direction(sin * level, rise, cos * level),
  ];
}

/** Proportional to the area that the triangles show to an eye in the given direction. */
function areaSeen({ positions: p, indices }: Mesh, [x, y, z]: Vector3): number {
  const step = 3 * Math.ceil(indices.length / 3 / SAMPLED_TRIANGLES);
  let area = 0;
  for (let i = 0; i < indices.length; i += step) {
    const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
    const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
    const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
    area += Math.abs(x * (uy * vz - uz * vy) + y * (uz * vx - ux * vz) + z * (ux * vy - uy * vx));
  }
  return area;
}

/** A view that keeps a model upright, as the format of its file has it, and never shows a plate edge-on. */
export function cameraFor(mesh: Mesh, name: string): Camera {
  return AZIMUTHS.map((azimuth) => cameraAt(azimuth, isZUp(name)))
    .map((camera) => ({ camera, area: areaSeen(mesh, camera[2]) }))
    .reduce((best, view) => (view.area > CLEARLY_MORE * best.area ? view : best)).camera;
}
