// The 128 directions on which densities are sampled, and how the 48 signed axis permutations shuffle them.
import type { Vector3 } from '../mesh.js';

export const FACES_PER_OCTANT = 16;
export const DIRECTION_COUNT = 8 * FACES_PER_OCTANT;

type Face = [Vector3, Vector3, Vector3];

function meanDirection(...vectors: Vector3[]): Vector3 {
  const [x, y, z] = [0, 1, 2].map((axis) => vectors.reduce((sum, vector) => sum + vector[axis], 0));
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

function subdivide([a, b, c]: Face): Face[] {
  const [ab, bc, ca] = [meanDirection(a, b), meanDirection(b, c), meanDirection(c, a)];
  return [
    [a, ab, ca],
    [ab, b, bc],
    [ca, bc, c],
    [ab, bc, ca],
  ];
}

function octantFaceCentres(subdivisions: number): Vector3[] {
  let faces: Face[] = [
    [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  ];
  for (let i = 0; i < subdivisions; i++) faces = faces.flatMap(subdivide);
  return faces.map((face) => meanDirection(...face));
}

/**
 * The face centres of a subdivided octahedron, as unit vectors, one octant after another.
 * Bits 0, 1 and 2 of an octant's number are set where x, y and z are negative.
 */
export function sphereDirections(subdivisions: number): Vector3[] {
  const centres = octantFaceCentres(subdivisions);
  return Array.from({ length: 8 }, (_, octant) =>
    centres.map((centre) => centre.map((value, axis) => ((octant >> axis) & 1 ? -value : value)) as Vector3),
  ).flat();
}

export const AXIS_ORDERS: readonly Vector3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
];

/** Where each of `AXIS_ORDERS` sends each direction of `sphereDirections(2)`. */
export function orderShuffles(): Uint8Array[] {
  const centres = octantFaceCentres(2);
  return AXIS_ORDERS.map((order) => {
    const faces = centres.map((from) =>
      centres.findIndex((to) => order.every((axis, i) => Math.abs(from[axis] - to[i]) < 1e-9)),
    );
    return new Uint8Array(DIRECTION_COUNT).map((_, direction) => {
      const octant = Math.floor(direction / FACES_PER_OCTANT);
      const reordered = order.reduce((bits, axis, i) => bits | (((octant >> axis) & 1) << i), 0);
      return reordered * FACES_PER_OCTANT + faces[direction % FACES_PER_OCTANT];
    });
  });
}

/** The same for the 48 poses. Pose `8 * order + flips` reorders the axes, then negates those set in `flips`. */
export function poseShuffles(): Uint8Array[] {
  return orderShuffles().flatMap((shuffle) =>
    Array.from({ length: 8 }, (_, flips) => shuffle.map((to) => to ^ (flips * FACES_PER_OCTANT))),
  );
}
