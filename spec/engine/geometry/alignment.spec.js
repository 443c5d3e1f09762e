import test from 'ava';
import { surfaceDeviation } from '#dist/engine/geometry/alignment/deviation.js';
import { alignMeshes, matchMeshes } from '#dist/engine/geometry/alignment/match.js';
import { PreparedMesh } from '#dist/engine/geometry/alignment/prepared-mesh.js';
import { TriangleTree } from '#dist/engine/geometry/alignment/triangle-tree.js';
import { createMesh } from '#dist/engine/mesh.js';
import { createRandom } from '#dist/engine/random.js';
import {
  box,
  disc,
  extrude,
  facesOf,
  flat,
  lPrism,
  mapPoints,
  merge,
  mirror,
  nut,
  pointsOf,
  prism,
  randomShape,
  revolve,
  rod,
  rotate,
  round,
  scale,
  sheet,
  shuffle,
  sphere,
  subdivide,
  translate,
} from '../../helpers/meshes.js';

const match = (a, b, options) => matchMeshes(new PreparedMesh(a), new PreparedMesh(b), options);
const verdict = (a, b, options) => match(a, b, options)?.match;
/** Moved, rounded, and with its triangles in another order, so that only the general search can place it. */
const disguise = (mesh, seed = 1) => round(shuffle(translate(rotate(mesh, seed), [3, -2, 1]), seed));
const withStud = (mesh, at, size) => merge(mesh, translate(box(size, size, size), at));
const around = (radius, angle, z) => [radius * Math.cos(angle), radius * Math.sin(angle), z];

const SHAPES = {
  'a random shape': randomShape(1),
  'a cube': box(),
  'a square bar': box(1, 1, 5),
  'a nut': nut(),
  'a disc': disc(),
  'a rod': rod(),
  'a sphere': sphere(),
  'a flat sheet': sheet(),
  'a box whose axes are nearly tied': box(1, 1.001, 1.002),
  'a disc with one tiny stud': withStud(disc(96), around(0.7, 1, 0.1), 0.002),
  'a cube with one tiny stud': withStud(box(), [0.2, 0.6, 1], 0.002),
  'a sphere with one tiny stud': withStud(sphere(), [0.5, 0.3, 0.1], 0.004),
};

for (const [name, mesh] of Object.entries(SHAPES)) {
  test(`a moved copy of ${name} is identical, also with other triangles`, (t) => {
    t.is(verdict(mesh, round(rotate(mesh))), 'identical');
    t.is(verdict(mesh, disguise(mesh, 2)), 'identical');
    t.is(verdict(disguise(subdivide(mesh), 3), disguise(mesh, 4)), 'identical');
  });

  test(`${name} stretched by 5% or rescaled by 1% does not match`, (t) => {
    t.is(verdict(mesh, disguise(scale(mesh, [1.05, 1, 1]))), undefined);
    t.is(verdict(mesh, disguise(scale(mesh, 1.01))), undefined);
  });
}

test('two triangulations of one face are identical', (t) => {
  const outline = Array.from({ length: 60 }, (_, i) => around(1, (i * Math.PI) / 30, 0).slice(0, 2));
  t.is(
    verdict(extrude(outline, 1), extrude([...outline.slice(17), ...outline.slice(0, 17)], 1)),
    'identical',
  );
});

test('a copy saved with six digits is identical', (t) => {
  t.is(verdict(randomShape(2), round(disguise(randomShape(2)), 6)), 'identical');
});

test('a finer tessellation of a round part is near, with the chord error as its deviation', (t) => {
  const found = match(prism(64), disguise(prism(150)));
  t.is(found.match, 'near');
  const chordError = 1 - Math.cos(Math.PI / 64);
  t.true(found.distance > 0.8 * chordError && found.distance < 1.3 * chordError);
});

test('a finer tessellation of a round part with one off-axis feature is found', (t) => {
  for (let seed = 1; seed <= 4; seed++) {
    const part = (sides) => withStud(disc(sides), around(0.6, seed, 0.1), 0.03);
    t.is(verdict(part(61), disguise(part(97), seed)), 'near');
  }
});

test('a small hole, a chamfer or a tiny component is never identical', (t) => {
  const plate = (...profile) => revolve([...profile, profile[0]], 48);
  const plain = plate([0, 0], [10, 0], [10, 1], [0, 1]);
  const changed = [
    plate([0.003, 0], [10, 0], [10, 1], [0.003, 1]),
    plate([0, 0], [10, 0], [10, 0.995], [9.995, 1], [0, 1]),
    withStud(plain, [4, 3, 1], 0.003),
    withStud(plain, [4, 3, 0.5], 0.001),
  ];
  for (const mesh of changed) {
    t.not(verdict(plain, disguise(mesh)), 'identical');
    t.not(verdict(disguise(mesh), plain), 'identical');
  }
});

test('a gap in a sheet is seen, though every vertex lies on the other surface', (t) => {
  const gapped = merge(sheet(0.9, 1), translate(sheet(1.0995, 1), [0.9005, 0, 0]));
  const found = match(sheet(2, 1), gapped);
  t.is(found.match, 'near');
  t.true(found.distance >= 0.00025 * 0.999);
});

test('a feature at another angle on a round part is not identical', (t) => {
  const part = (angle) =>
    withStud(withStud(disc(64), around(0.7, 0, 0.1), 0.02), around(0.4, angle, 0.1), 0.02);
  t.is(verdict(part(1), disguise(part(1))), 'identical');
  t.is(verdict(part(1), disguise(part(2))), undefined);
});

test('long shafts of slightly different diameters are near at most', (t) => {
  const shaft = (diameter) => disguise(prism(32, diameter / 2, 1000));
  t.is(verdict(shaft(6), shaft(6.01)), 'near');
  t.is(verdict(shaft(6), shaft(6.1)), undefined);
});

test('the mirror image of a handed part matches only when asked for', (t) => {
  const handed = randomShape(3);
  for (const image of [mirror(handed), disguise(mirror(handed))]) {
    t.is(verdict(handed, image), undefined);
    t.like(match(handed, image, { mirrored: true }), { match: 'mirrored', mirrored: true });
  }
  t.is(verdict(lPrism(), mirror(lPrism()), { mirrored: true }), 'identical');
  const triangle = flat([[0, 0], [3, 0], [1, 1]]); // prettier-ignore
  t.is(verdict(triangle, mirror(triangle)), 'identical');
});

test('another size matches only when asked for, or as other units where a unit is unknown', (t) => {
  const part = randomShape(4);
  const inMillimetres = (mesh) => ({ ...mesh, unit: 'mm' });
  t.is(verdict(part, disguise(scale(part, 2)), { scaled: true }), 'rescaled');
  t.like(match(inMillimetres(scale(part, 25.4)), disguise(part)), {
    match: 'probably other units',
    scale: 25.4,
  });
  t.is(verdict(part, scale(part, 1000)), 'probably other units');
  t.is(verdict(inMillimetres(part), inMillimetres(scale(part, 25.4))), undefined);
});

test('vertices that no triangle uses are no part of the shape', (t) => {
  const { positions, indices } = lPrism();
  t.is(
    verdict(createMesh({ positions: [...positions, NaN, 0, 0, 99, 9, 9], indices }), disguise(lPrism())),
    'identical',
  );
});

test('the transform lays b on a', (t) => {
  const a = randomShape(5);
  const b = translate(rotate(scale(mirror(a), 3)), [5, 6, 7]);
  const { transform } = alignMeshes(new PreparedMesh(a), new PreparedMesh(shuffle(b)));
  const laid = mapPoints(b, ([x, y, z]) =>
    transform.slice(0, 3).map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]),
  );
  t.true(laid.positions.every((value, i) => Math.abs(value - a.positions[i]) < 1e-4));
});

test('shapes that do not match are still aligned and measured', (t) => {
  const found = alignMeshes(new PreparedMesh(box(4, 2, 1)), new PreparedMesh(disguise(box(4.2, 2, 1))));
  t.is(found.match, null);
  t.true(found.distance > 0.099 && found.distance < 0.11);
});

/** Points on a grid over each triangle, and how far any point of the surface can lie from one. */
function gridOver(mesh, steps) {
  const points = pointsOf(mesh);
  const grid = facesOf(mesh).flatMap((face) => {
    const [a, b, c] = face.map((vertex) => points[vertex]);
    const at = (s, t) => a.map((value, k) => value + ((b[k] - value) * s + (c[k] - value) * t) / steps);
    return Array.from({ length: steps + 1 }, (_, s) =>
      Array.from({ length: steps + 1 - s }, (_, t) => at(s, t)),
    ).flat();
  });
  // No edge of a random shape is longer than 3.
  return { grid, spacing: 3 / steps };
}

test('the tree finds the nearest point of the surface', (t) => {
  const random = createRandom(1);
  const mesh = randomShape(6);
  const tree = new TriangleTree(mesh);
  const { grid, spacing } = gridOver(mesh, 30);
  for (let i = 0; i < 40; i++) {
    const [x, y, z] = [0, 1, 2].map(() => 8 * random() - 4);
    const plain = grid.reduce(
      (least, p) => Math.min(least, Math.hypot(p[0] - x, p[1] - y, p[2] - z)),
      Infinity,
    );
    const distance = tree.distance([x, y, z]);
    t.true(distance <= plain + 1e-12 && distance >= plain - spacing);
  }
});

test('the deviation is never understated, and overstated by little', (t) => {
  for (let seed = 1; seed <= 8; seed++) {
    const [from, tree] = [randomShape(seed), new TriangleTree(randomShape(seed + 100))];
    const { grid, spacing } = gridOver(from, 20);
    const sampled = grid.reduce((worst, point) => Math.max(worst, tree.distance(point)), 0);
    const { distance } = surfaceDeviation(new TriangleTree(from).corners, tree, {
      floor: 1e-6,
      limit: Infinity,
      known: 0,
    });
    t.true(distance >= sampled && distance <= 1.02 * (sampled + spacing));
  }
});
