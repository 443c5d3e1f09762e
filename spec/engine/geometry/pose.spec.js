import test from 'ava';
import { octantsOf } from '#dist/engine/geometry/octants.js';
import { poseOf } from '#dist/engine/geometry/pose.js';
import { dot } from '#dist/engine/geometry/vectors.js';
import { surfaceArea } from '#dist/engine/mesh.js';
import { box, flat, merge, nut, randomShape, rotate, round, sheet, translate } from '../../helpers/meshes.js';
import {
  areaOf,
  assertClose,
  minus,
  posed,
  range,
  sum,
  surfaceMean,
  trianglesIn,
} from '../../helpers/surfaces.js';

const octantAreas = (mesh) => octantsOf(mesh).map((positions) => sum(trianglesIn(positions).map(areaOf)));

test('a posed surface is centred, uncorrelated, longest in x, skewed forwards and of unit mean radius', (t) => {
  posed(translate(randomShape(2), [1e7, 0, -1e7]), (_, triangles) => {
    const means = (f) => range(3).map((i) => surfaceMean(triangles, (p) => f(p[i], p[(i + 1) % 3])));
    const [xx, yy, zz] = means((u) => u * u);
    assertClose(
      t,
      means((u) => u),
      [0, 0, 0],
      1e-6,
    );
    assertClose(
      t,
      means((u, v) => u * v),
      [0, 0, 0],
      2e-4,
    );
    t.true(xx > yy && yy > zz);
    t.true(means((u) => u * Math.abs(u)).every((skew) => skew > 0));
    assertClose(
      t,
      surfaceMean(triangles, (p) => Math.hypot(...p)),
      1,
      2e-3,
    );
  });
});

test("a pose is given in the mesh's own coordinates", (t) => {
  const { centre, axes, eigenvalues, extents } = poseOf(translate(sheet(6, 12), [10, 20, 30]));
  assertClose(t, centre, [13, 26, 30], 1e-5);
  assertClose(t, axes.flat().map(Math.abs), [0, 1, 0, 1, 0, 0, 0, 0, 1], 1e-6);
  assertClose(t, eigenvalues, [12, 3, 0], 1e-5);
  assertClose(t, extents, [12, 6, 0], 1e-5);
});

test('axes with equal eigenvalues settle on the faces', (t) => {
  const expected = [
    [box(), [1, 1, 1]],
    [box(1, 1, 4), [4, 1, 1]],
    [sheet(1, 1), [1, 1, 0]],
    [nut(), [4 / Math.sqrt(3), 2, 0.8]],
  ];
  for (const [mesh, extents] of expected) {
    for (const seed of range(5)) assertClose(t, poseOf(round(rotate(mesh, seed))).extents, extents, 1e-4);
  }
});

test('a triangle with no area does not widen the box, even once rounding has given it some', (t) => {
  const { positions, indices } = box(1, 2, 3);
  const mesh = {
    positions: Float64Array.of(...positions, 9, 9, 9, 20, 20, 20),
    indices: Uint32Array.of(...indices, 0, 8, 9),
  };
  assertClose(t, poseOf(round(rotate(mesh))).extents, [3, 2, 1], 1e-5);
});

test('a mesh whose area vanishes beside its size is refused', (t) => {
  const speck = flat([
    [0, 0],
    [1, 0],
    [0, 1],
  ]);
  t.throws(() => poseOf(rotate(merge(speck, translate(speck, [1e9, 0, 0])))), {
    code: 'INVALID_MESH',
    message: /no area/,
  });
});

test('fragments share out the area, and each lies in the octant of its number', (t) => {
  const mesh = randomShape(3);
  const { centre, axes } = poseOf(mesh);
  assertClose(t, sum(octantAreas(mesh)), surfaceArea(mesh), 1e-2);
  octantsOf(mesh).forEach((positions, octant) => {
    const isInside = (p) =>
      axes.every((axis, i) => dot(axis, minus(p, centre)) * ((octant >> i) & 1 ? -1 : 1) > -1e-5);
    t.true(trianglesIn(positions).flat().every(isInside));
  });
});

test('a face in a cutting plane goes to both sides', (t) => {
  assertClose(t, octantAreas(round(rotate(sheet(2, 1)), 6)), Array(8).fill(0.5), 1e-4);
});

test('a speck alone in an octant is no fragment', (t) => {
  // Tiles at the corners of a tetrahedron fill every other octant.
  const tile = (side, x, y, z) => translate(sheet(side, side), [x - side / 2, y - side / 2, z]);
  const tiles = [
    [3, 2, 1],
    [3, -2, -1],
    [-3, 2, -1],
    [-3, -2, 1],
  ].map((at) => tile(1, ...at));
  const filled = (side) =>
    octantAreas(merge(...tiles, tile(side, 3, 2, -1))).filter((area) => area > 0).length;
  t.deepEqual([filled(0.001), filled(0.1)], [4, 5]);
});
