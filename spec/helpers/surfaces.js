// Plain geometry, slow and obvious, for the extraction kernels to be checked against.
import { withPosedSurface } from '#dist/engine/geometry/pose.js';
import { cross, dot, mix } from '#dist/engine/geometry/vectors.js';

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const minus = (a, b) => mix(a, 1, b, -1);
export const areaOf = ([a, b, c]) => Math.hypot(...cross(minus(b, a), minus(c, a))) / 2;
export const normalOf = ([a, b, c]) =>
  cross(minus(b, a), minus(c, a)).map((x) => x / (2 * areaOf([a, b, c])));
export const pointIn = ([a, b, c], s, t) => mix(mix(a, 1 - s - t, b, s), 1, c, t);

/** Triangles as three corners each, from numbers that hold `stride` for a corner. */
export function trianglesIn(numbers, stride = 3) {
  const corner = (i) => [...numbers.subarray(stride * i, stride * i + 3)];
  return range(numbers.length / (3 * stride)).map((t) => range(3).map((k) => corner(3 * t + k)));
}

/** Lends a mesh's posed surface, and its triangles. */
export const posed = (mesh, work) =>
  withPosedSurface(mesh, (surface) => work(surface, trianglesIn(surface.floats(), 4)));

/** The surface mean of `f(point, normal)`, from the centroids of `cuts` squared cells of each triangle. */
export function surfaceMean(triangles, f, cuts = 24) {
  const cells = range(cuts).flatMap((i) =>
    range(2 * (cuts - i) - 1).map((j) => [i, j >> 1].map((k) => (k + (1 + (j & 1)) / 3) / cuts)),
  );
  const integrals = triangles.map((triangle) => {
    const normal = normalOf(triangle);
    return (areaOf(triangle) * sum(cells.map(([s, t]) => f(pointIn(triangle, s, t), normal)))) / cells.length;
  });
  return sum(integrals) / sum(triangles.map(areaOf));
}

/** How far along the line from `origin` it meets each triangle that it meets. */
export function hits(triangles, origin, direction) {
  return triangles.flatMap((triangle) => {
    const [a, b, c] = triangle.map((corner) => minus(corner, origin));
    const sides = [cross(a, b), cross(b, c), cross(c, a)].map((edge) => dot(edge, direction));
    const inside = sides.every((side) => side > 0) || sides.every((side) => side < 0);
    return inside ? [dot(a, cross(b, c)) / sum(sides)] : [];
  });
}

/** Asserts that two numbers, or two lists of them, differ nowhere by more than `tolerance`. */
export function assertClose(t, actual, expected, tolerance) {
  const [found, wanted] = [actual, expected].map((value) =>
    typeof value === 'number' ? [value] : [...value],
  );
  t.is(found.length, wanted.length);
  const at = found.findIndex((value, i) => !(Math.abs(value - wanted[i]) <= tolerance));
  t.is(at, -1, `value ${at} is ${found[at]}; expected ${wanted[at]} within ${tolerance}`);
}
