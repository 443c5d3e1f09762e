import test from 'ava';
import { sampleSurface } from '#dist/engine/geometry/sampling.js';
import { cross, dot, normalised, scaled } from '#dist/engine/geometry/vectors.js';
import { visibleTangentPlanes } from '#dist/engine/geometry/visible.js';
import { box, merge, randomShape, rod, scale, sheet, shuffle, translate } from '../../helpers/meshes.js';
import {
  areaOf,
  assertClose,
  normalOf,
  pointIn,
  posed,
  range,
  sum,
  surfaceMean,
} from '../../helpers/surfaces.js';

const FEATURES = {
  sr: (p) => [...normalised(p), Math.hypot(...p)],
  st: (p, n) => [...n, dot(p, n)],
  sc: (p, n) => [...cross(normalised(p), n), Math.hypot(...p)],
  sa: (p, n) => [...normalised(p), dot(normalised(p), n)],
};

const thirds = (s, t) => [
  [s, t],
  [t, 1 - s - t],
  [1 - s - t, s],
];
const RULES = {
  barycentre: [[1 / 3, 1 / 3, 1]],
  simpson: [
    [0, 0, 1],
    [0.5, 0, 4],
    [0.25, 0.25, 4],
  ].flatMap(([s, t, weight]) => thirds(s, t).map((at) => [...at, weight / 27])),
};

function listOf(observations) {
  const list = [];
  observations((batch) =>
    range(batch.length / 5).forEach((i) => list.push([...batch.subarray(5 * i, 5 * i + 5)])),
  );
  return list;
}

const meanOf = (list, f) =>
  sum(list.map((values) => values[4] * f(values))) / sum(list.map((values) => values[4]));

for (const [sampling, rule] of Object.entries(RULES)) {
  test(`${sampling} sampling gives each triangle's feature, with its normal turned outwards`, (t) => {
    posed(shuffle(box(1, 2, 3)), (surface, triangles) => {
      for (const [name, feature] of Object.entries(FEATURES)) {
        const expected = triangles.flatMap((triangle) => {
          const normal = scaled(normalOf(triangle), Math.sign(dot(normalOf(triangle), triangle[0])));
          const mean = (i) =>
            sum(rule.map(([s, u, weight]) => weight * feature(pointIn(triangle, s, u), normal)[i]));
          return [...range(4).map(mean), areaOf(triangle)];
        });
        assertClose(t, listOf(sampleSurface(surface, name, sampling)).flat(), expected, 1e-5);
      }
    });
  });
}

test('even sampling weighs all of the surface alike, slivers included', (t) => {
  for (const mesh of [randomShape(1), rod(48)]) {
    posed(mesh, (surface, triangles) => {
      const list = listOf(sampleSurface(surface, 'sr', 'even'));
      const wavy = ([x, y, , radius]) => Math.cos(3 * x * radius + y);
      assertClose(t, sum(list.map((values) => values[4])), surface.area, 1e-4);
      assertClose(
        t,
        meanOf(list, wavy),
        surfaceMean(triangles, (p) => wavy(FEATURES.sr(p))),
        3e-3,
      );
    });
  }
});

test('a plane through the centre gives each of its two normals half the weight', (t) => {
  posed(sheet(), (surface) => {
    const list = listOf(sampleSurface(surface, 'st', 'simpson'));
    assertClose(
      t,
      meanOf(list, ([, , z]) => Number(z > 0.99)),
      0.5,
      1e-4,
    );
    assertClose(
      t,
      meanOf(list, ([, , z]) => Number(z < -0.99)),
      0.5,
      1e-4,
    );
  });
});

test('the visible planes of a cube are its six faces, whatever is inside it', (t) => {
  posed(merge(box(), translate(scale(box(), 0.5), [0.25, 0.25, 0.25])), (surface) => {
    const list = listOf(visibleTangentPlanes(surface));
    for (const axis of range(3)) {
      for (const side of [1, -1])
        assertClose(
          t,
          meanOf(list, (values) => Number(side * values[axis] > 0.99)),
          1 / 6,
          1e-6,
        );
    }
    t.true(list.every(([, , , distance]) => Math.abs(distance - surface.high[0]) < 0.01));
  });
});
