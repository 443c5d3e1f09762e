import test from 'ava';
import { dot, identity } from '#dist/engine/geometry/vectors.js';
import { withWorkspace } from '#dist/engine/kernels/workspace.js';
import { randomShape, subdivide } from '../../helpers/meshes.js';
import { areaOf, assertClose, posed, range, sum, surfaceMean, trianglesIn } from '../../helpers/surfaces.js';

test('moments equal sums over many small cells', (t) => {
  posed(randomShape(1), (posedSurface) => {
    const surface = posedSurface.transformed([0.2, -0.1, 0.3], identity().with(0, [0.6, 0.8, 0.5]));
    const triangles = trianglesIn(surface.floats(), 4);
    const { centroid, covariance } = surface.moments();
    const mean = range(3).map((i) => surfaceMean(triangles, (p) => p[i]));
    const product = (i, j) => surfaceMean(triangles, (p) => (p[i] - mean[i]) * (p[j] - mean[j]));
    assertClose(t, surface.area, sum(triangles.map(areaOf)), 1e-5);
    assertClose(t, centroid, mean, 1e-6);
    assertClose(
      t,
      covariance.flat(),
      range(9).map((k) => product(Math.floor(k / 3), k % 3)),
      3e-4,
    );
  });
});

test('the skew equals a sum over many small cells, across batches', (t) => {
  const expected = posed(randomShape(2), (_, triangles) =>
    range(3).map((i) => surfaceMean(triangles, (p) => p[i] * Math.abs(p[i]))),
  );
  posed(subdivide(randomShape(2), 4), (surface) => {
    assertClose(
      t,
      surface.skew().map((value) => value / surface.area),
      expected,
      3e-4,
    );
  });
});

test('a transform moves each corner and gives the bounding box', (t) => {
  posed(randomShape(3), (surface, triangles) => {
    const axes = identity().with(1, [1, 2, 3]);
    const corners = triangles.flat().map(([x, y, z]) => axes.map((axis) => dot(axis, [x - 1, y, z])));
    surface.transform([1, 0, 0], axes);
    assertClose(t, trianglesIn(surface.floats(), 4).flat(2), corners.flat(), 1e-5);
    assertClose(
      t,
      surface.low,
      range(3).map((i) => Math.min(...corners.map((p) => p[i]))),
      1e-5,
    );
    assertClose(
      t,
      surface.high,
      range(3).map((i) => Math.max(...corners.map((p) => p[i]))),
      1e-5,
    );
  });
});

test('clipping keeps just the surface on one side', (t) => {
  posed(randomShape(4), (surface, triangles) => {
    for (const axis of range(3)) {
      for (const side of [1, -1]) {
        const kept = trianglesIn(surface.clip(axis, side, 0).floats(), 4);
        const height = (p) => Math.max(0, side * p[axis]);
        const share = sum(kept.map(areaOf)) / surface.area;
        t.true(kept.flat().every((p) => side * p[axis] > -1e-6));
        assertClose(
          t,
          share,
          surfaceMean(triangles, (p) => Number(height(p) > 0)),
          3e-3,
        );
        assertClose(t, share * surfaceMean(kept, height, 1), surfaceMean(triangles, height), 2e-4);
      }
    }
  });
});

test('harmonics equal sums over many small cells', (t) => {
  posed(randomShape(5), (surface, triangles) => {
    const reach = Math.max(...triangles.flat().map(([x, y]) => Math.hypot(x, y)));
    const series = (weight, angle) =>
      range(5).flatMap((i) =>
        [Math.cos, Math.sin].map((wave) =>
          surfaceMean(triangles, (p, n) => weight(i + 1, p, n) * wave((i + 1) * angle(p, n))),
        ),
      );
    const normalWeight = (k, p, n) =>
      (1 - n[2] ** 2) * (1 + p[2] ** 2) * (k % 2 ? dot(p, n) / (1 + reach) : 1);
    const { positions, normals } = surface.harmonics(2, 5);
    assertClose(
      t,
      positions,
      series(
        (k, [x, y]) => (Math.hypot(x, y) / reach) ** k,
        ([x, y]) => Math.atan2(y, x),
      ),
      2e-4,
    );
    assertClose(
      t,
      normals,
      series(normalWeight, (_, [x, y]) => Math.atan2(y, x)),
      2e-4,
    );
  });
});

test('a workspace is used again, unless a large mesh has grown it', (t) => {
  const lend = (bytes) => withWorkspace((workspace) => ({ workspace, address: workspace.allocate(bytes) }));
  const [first, large, after] = [lend(1000), lend(2 ** 27), lend(1000)];
  t.true(large.workspace === first.workspace);
  t.is(large.address, first.address);
  t.false(after.workspace === large.workspace);
});
