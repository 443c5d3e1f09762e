import test from 'ava';
import { tabulate } from '#dist/engine/kernels/matrix.js';
import {
  depthViews,
  fanOf,
  outlines,
  pixelSize,
  radialExtents,
  rayAngle,
} from '#dist/engine/kernels/views.js';
import { prism, randomShape, subdivide } from '../../helpers/meshes.js';
import { assertClose, hits, posed, range, sum } from '../../helpers/surfaces.js';

const SIDE = 32;

function plainDepths(triangles, { rows, columns }, axis, side, pixel) {
  return range(rows * columns).map((i) => {
    const origin = [(i % columns) - (columns - 1) / 2, Math.floor(i / columns) - (rows - 1) / 2].map(
      (x) => x * pixel,
    );
    const depths = hits(triangles, origin.toSpliced(axis, 0, 0), [0, 0, 0].with(axis, side));
    return Math.max(0, ...depths.map((depth) => depth / pixel + SIDE / 2));
  });
}

test('depth images equal rays cast through the pixels, but for pixels that graze an edge', (t) => {
  posed(randomShape(1), (surface, triangles) => {
    const errors = depthViews(surface, SIDE).flatMap(({ front, back }, axis) =>
      [front, back].flatMap((image, i) =>
        plainDepths(triangles, image, axis, i ? -1 : 1, pixelSize(surface, SIDE)).map((depth, at) =>
          Math.abs(depth - image.values()[at]),
        ),
      ),
    );
    t.true(errors.filter((error) => error > 0.11).length < 0.005 * errors.length);
  });
});

test('small triangles draw the same images as the large ones that they tile', (t) => {
  const [coarse, fine] = [0, 3].map((times) =>
    posed(subdivide(prism(6, 1, 3), times), (surface) =>
      depthViews(surface, SIDE).flatMap(({ front }) => [...front.values()]),
    ),
  );
  assertClose(t, fine, coarse, 0.01);
});

function plainOutline(triangles, u, v, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const radii = triangles.flatMap((triangle) => {
    const turned = triangle.map((p) => [p[u] * cos + p[v] * sin, p[v] * cos - p[u] * sin]);
    return turned.map(([x, y], i) => {
      const [nextX, nextY] = turned[(i + 1) % 3];
      return y * nextY < 0 ? x + ((nextX - x) * y) / (y - nextY) : 0;
    });
  });
  return Math.max(0, ...radii);
}

test('outlines equal the farthest crossing of any edge', (t) => {
  posed(subdivide(randomShape(2)), (surface, triangles) => {
    const expected = range(3).flatMap((u) =>
      range(64).map((ray) => plainOutline(triangles, u, (u + 1) % 3, rayAngle(ray, 64))),
    );
    assertClose(t, outlines(surface, fanOf(64)).values().subarray(0, 192), expected, 1e-4);
  });
});

test('radial extents equal the farthest hit on any triangle', (t) => {
  posed(subdivide(randomShape(3)), (surface, triangles) => {
    const expected = range(16 * 32).map((i) => {
      const [azimuth, polar] = [rayAngle(i >> 5, 32), rayAngle(i & 31, 32)];
      const direction = [
        Math.cos(polar),
        Math.sin(polar) * Math.cos(azimuth),
        Math.sin(polar) * Math.sin(azimuth),
      ];
      return Math.max(0.05, ...hits(triangles, [0, 0, 0], direction));
    });
    assertClose(t, radialExtents(surface, fanOf(32), 0.05).values(), expected, 1e-4);
  });
});

test('no ray slips through an edge that lies in its plane', (t) => {
  // A 64-sided prism has an edge at the azimuth of each of 64 rays.
  posed(prism(64, 1, 6), (surface) => {
    t.true(Math.min(...radialExtents(surface, fanOf(64), 0).values()) > 0.4);
  });
});

test('a matrix product equals its definition', (t) => {
  posed(randomShape(4), (surface) => {
    const matrix = radialExtents(surface, fanOf(16), 0);
    const values = [...matrix.values()];
    const entry = (row, column) => Math.sin(row + 3 * column);
    const expected = range(8 * 24).map((i) =>
      sum(range(16).map((k) => values[Math.floor(i / 24) * 16 + k] * entry(k, i % 24))),
    );
    assertClose(t, matrix.times(tabulate(16, 24, entry)).values(), expected, 1e-4);
  });
});
