// Tiny generated meshes, and transforms that give a new mesh. Each is a `Mesh` from `createMesh`.
import { createMesh } from '#dist/engine/mesh.js';
import { createRandom, sample } from '#dist/engine/random.js';

const range = (count) => Array.from({ length: count }, (_, i) => i);
const triples = (array) => range(array.length / 3).map((i) => [...array.subarray(3 * i, 3 * i + 3)]);
const meshOf = (points, faces) => createMesh({ positions: points.flat(), indices: faces.flat() });
const fan = (corners) => corners.slice(2).map((corner, i) => [corners[0], corners[i + 1], corner]);

/** The vertices, as [x, y, z]. */
export const pointsOf = (mesh) => triples(mesh.positions);
/** The triangles, as three vertex numbers. */
export const facesOf = (mesh) => triples(mesh.indices);

/** A closed prism along z. All of the outline must be visible from its first point. */
export function extrude(outline, height) {
  const n = outline.length;
  const points = [0, height].flatMap((z) => outline.map(([x, y]) => [x, y, z]));
  const walls = range(n).flatMap((i) => fan([i, (i + 1) % n, n + ((i + 1) % n), n + i]));
  const bottom = fan(range(n)).map((face) => face.reverse());
  return meshOf(points, [...bottom, ...fan(range(n).map((i) => n + i)), ...walls]);
}

const pairs = (...numbers) => range(numbers.length / 2).map((i) => numbers.slice(2 * i, 2 * i + 2));
const rectangle = (width, depth) => pairs(0, 0, width, 0, width, depth, 0, depth);
const onCircle = (turns, radius) => [Math.cos, Math.sin].map((f) => radius * f(2 * Math.PI * turns));
const polygon = (sides, radius) => range(sides).map((i) => onCircle(i / sides, radius));

export const box = (width = 1, depth = 1, height = 1) => extrude(rectangle(width, depth), height);
export const prism = (sides = 6, radius = 1, height = 1) => extrude(polygon(sides, radius), height);
export const disc = (sides = 32) => prism(sides, 1, 0.1);
export const rod = (sides = 32) => prism(sides, 0.1, 3);
/** An L with arms of 4 and 3, one unit wide and high. Its area is 26. */
export const lPrism = () => extrude(pairs(0, 0, 4, 0, 4, 1, 1, 1, 1, 3, 0, 3), 1);

/** A polygon with no thickness. */
export function flat(outline) {
  return meshOf(
    outline.map(([x, y]) => [x, y, 0]),
    fan(range(outline.length)),
  );
}

export const sheet = (width = 2, depth = 1) => flat(rectangle(width, depth));
export const flatPolygon = (sides) => flat(polygon(sides, 1));

/** Joins rings of equally many points with a band of triangles between each two. */
function loft(rings) {
  const n = rings[0].length;
  const faces = range((rings.length - 1) * n).flatMap((i) => {
    const next = i - (i % n) + ((i + 1) % n);
    return fan([i, next, next + n, i + n]);
  });
  return meshOf(rings.flat(), faces);
}

/** Turns a list of [radius, z] about the z axis. */
export function revolve(profile, sides = 32) {
  return loft(profile.map(([radius, z]) => polygon(sides, radius).map((point) => [...point, z])));
}

export function sphere(sides = 24) {
  const meridian = range(sides / 2 + 1).map((i) => onCircle(i / sides, 1).reverse());
  return revolve(meridian, sides);
}

/** A hexagon nut with a round hole. */
export function nut() {
  const hole = polygon(24, 0.5);
  const toFlat = (i) => 2 / Math.cos((((i % 4) - 2) * Math.PI) / 12);
  const hexagon = hole.map((point, i) => point.map((value) => value * toFlat(i)));
  const ring = (outline, z) => outline.map((point) => [...point, z]);
  return loft([ring(hole, 0), ring(hexagon, 0), ring(hexagon, 0.8), ring(hole, 0.8), ring(hole, 0)]);
}

/** All the meshes as one. */
export function merge(...meshes) {
  const points = [];
  const faces = [];
  for (const mesh of meshes) {
    for (const face of facesOf(mesh)) faces.push(face.map((vertex) => vertex + points.length));
    for (const point of pointsOf(mesh)) points.push(point);
  }
  return meshOf(points, faces);
}

/** Four boxes of random sizes, turned and placed at random: 48 triangles with no symmetry. */
export function randomShape(seed) {
  const random = createRandom(seed);
  const three = (low, high) => range(3).map(() => low + (high - low) * random());
  const part = () => translate(rotate(box(...three(0.2, 2)), random() * 2 ** 31), three(-1, 1));
  return merge(...range(4).map(part));
}

/** Moves each vertex to `move([x, y, z])`. */
export function mapPoints(mesh, move) {
  return { ...mesh, positions: Float64Array.from(pointsOf(mesh).flatMap((point) => move(point))) };
}

export const translate = (mesh, offset) => mapPoints(mesh, (p) => p.map((value, i) => value + offset[i]));
export const mirror = (mesh) => mapPoints(mesh, ([x, y, z]) => [-x, y, z]);
/** `factor` is one number, or one for each axis. */
export const scale = (mesh, factor) =>
  mapPoints(mesh, (point) => point.map((value, axis) => value * (factor[axis] ?? factor)));
/** Rounds the coordinates as a file would: to so many significant digits, or to float32. */
export const round = (mesh, digits) =>
  mapPoints(mesh, (point) =>
    point.map((value) => (digits ? +value.toPrecision(digits) : Math.fround(value))),
  );

/** Turns the mesh about the origin, by a rotation that the seed chooses. */
export function rotate(mesh, seed = 1) {
  const random = createRandom(seed);
  const turns = range(3).map(() => onCircle(random(), 1));
  return mapPoints(mesh, (point) =>
    turns.reduce(([x, y, z], [cos, sin]) => [z, cos * x - sin * y, sin * x + cos * y], point),
  );
}

/** The same surface, with each triangle cut into four, `times` over. */
export function subdivide(mesh, times = 1) {
  if (times === 0) return mesh;
  const points = pointsOf(mesh);
  const middle = (a, b) => points.push(points[a].map((value, axis) => (value + points[b][axis]) / 2)) - 1;
  const indices = facesOf(mesh).flatMap(([a, b, c]) => {
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    return [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca];
  });
  return subdivide({ ...mesh, ...meshOf(points, indices) }, times - 1);
}

/** The same triangles in a random order, about half of them wound the other way. */
export function shuffle(mesh, seed = 1) {
  const random = createRandom(seed);
  const faces = sample(facesOf(mesh), Infinity, random);
  return {
    ...mesh,
    indices: Uint32Array.from(faces.flatMap((face) => (random() < 0.5 ? face.reverse() : face))),
  };
}
