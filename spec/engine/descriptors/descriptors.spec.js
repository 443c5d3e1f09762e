import test from 'ava';
import {
  databaseBandwidths,
  meshBandwidths,
  withDensityOptions,
} from '#dist/engine/descriptors/bandwidths.js';
import { DESCRIPTORS } from '#dist/engine/descriptors/index.js';
import { scottBandwidths } from '#dist/engine/descriptors/scott.js';
import { extractShape } from '#dist/engine/extract.js';
import { identity, ORIGIN } from '#dist/engine/geometry/vectors.js';
import { depthViews, fanOf, outlines } from '#dist/engine/kernels/views.js';
import { getProfile } from '#dist/engine/profiles.js';
import { signatureValues } from '#dist/engine/signature.js';
import { randomShape, sheet, sphere } from '../../helpers/meshes.js';
import { assertClose, posed, range, sum } from '../../helpers/surfaces.js';

const describe = (name, parameters, surface) => [...DESCRIPTORS[name].prepare(parameters)(surface)];
const sorted = (values) => values.toSorted((a, b) => a - b);
const fourier = (values, turns) =>
  Math.hypot(
    ...[Math.cos, Math.sin].map((wave) =>
      sum([...values].map((value, i) => value * wave(2 * Math.PI * turns(i)))),
    ),
  );

test('DBD holds the Fourier magnitudes of six images, one of each conjugate pair', (t) => {
  posed(randomShape(1), (surface) => {
    const pairs = range(49).map((i) => [(i % 7) - 3, Math.floor(i / 7) - 3]);
    const kept = pairs.filter(([u, v]) => Math.abs(u) + Math.abs(v) <= 3 && (v > 0 || (v === 0 && u >= 0)));
    const images = depthViews(surface, 32).flatMap(({ front, back }) => [front, back]);
    const expected = images.flatMap((image) =>
      kept.map(([u, v]) =>
        fourier(image.values(), (i) => (u * (i % image.columns) + v * Math.floor(i / image.columns)) / 32),
      ),
    );
    assertClose(
      t,
      sorted(describe('dbd', { side: 32, limit: 3, flipless: false }, surface)),
      sorted(expected),
      0.02,
    );
  });
});

test('flipless DBD is the same whichever way the axes point', (t) => {
  posed(randomShape(2), (surface) => {
    const parameters = { side: 32, limit: 3, flipless: true };
    for (const axis of range(3)) {
      const flipped = surface.transformed(ORIGIN, identity().with(axis, ORIGIN.with(axis, -1)));
      assertClose(t, describe('dbd', parameters, flipped), describe('dbd', parameters, surface), 0.02);
    }
  });
});

test('SIL holds the Fourier magnitudes of three outlines', (t) => {
  posed(randomShape(3), (surface) => {
    const radii = [...outlines(surface, fanOf(64)).values()];
    const expected = range(3).flatMap((view) =>
      range(10).map((k) => fourier(radii.slice(64 * view, 64 * view + 64), (i) => (k * i) / 64)),
    );
    assertClose(t, describe('sil', { rays: 64, frequencies: 10 }, surface), expected, 1e-4);
  });
});

test('RSH of a sphere off the centre has the first-degree harmonic of that direction', (t) => {
  posed(sphere(64), (surface) => {
    const relative = (offset) => {
      const values = describe('rsh', { rays: 64, degrees: 4 }, surface.transformed(offset, identity()));
      return values.map((value) => value / values[0]);
    };
    // The radius is about 1 + 0.1 cos, and cos is sqrt(1/3) of Y(1, 0), or sqrt(1/6) each of Y(1, 1) and Y(1, -1).
    assertClose(
      t,
      relative([0.1, 0, 0]),
      Array(10)
        .fill(0)
        .with(0, 1)
        .with(1, 0.1 / Math.sqrt(3)),
      2e-3,
    );
    assertClose(
      t,
      relative([0, 0.06, 0.08]),
      Array(10)
        .fill(0)
        .with(0, 1)
        .with(2, 0.1 / Math.sqrt(6)),
      2e-3,
    );
  });
});

test("a sphere's radial density peaks at magnitude 1, alike in all directions", (t) => {
  const profile = withDensityOptions(getProfile('sr'), { bandwidths: { sr: [0.25, 0.25, 0.25, 0.2] } });
  const { global } = signatureValues(profile, extractShape(sphere(32), profile).signature);
  const rings = range(8).map((ring) => Math.exp(-((((ring + 1) / 4 - 1) / 0.2) ** 2) / 2));
  assertClose(
    t,
    global,
    rings.flatMap((ring) => Array(128).fill(ring / sum(rings) / 128)),
    2e-4,
  );
});

test("Scott's rule scales each deviation by the eighth root of the squared weights, down to a floor", (t) => {
  const observations = (visit) => visit(Float32Array.of(1, 0.5, 0, 1, 3, -1, -0.5, 0, 4, 3));
  const factor = 0.5 ** (1 / 8);
  assertClose(t, scottBandwidths(observations), [factor, factor / 2, 0.08, 1.5 * factor], 1e-6);
});

test('per-mesh bandwidths give the whole the same density as a database of that one mesh', (t) => {
  const density = getProfile('density');
  for (const mesh of [randomShape(4), sheet()]) {
    const [own, fitted] = ['mesh', databaseBandwidths([meshBandwidths(mesh, density)])].map((bandwidths) => {
      const profile = withDensityOptions(density, { bandwidths });
      return signatureValues(profile, extractShape(mesh, profile).signature).global;
    });
    t.true(sum(own.map((value, i) => Math.abs(value - fitted[i]))) < 0.01);
  }
});

test("a database's bandwidths are the mean of its meshes'", (t) => {
  t.deepEqual(databaseBandwidths([{ sr: [0.1, 0.2, 0.3, 0.4] }, { sr: [0.3, 0.2, 0.5, 0.1] }]), {
    sr: [0.2, 0.2, 0.4, 0.25],
  });
});

test('bandwidths that are too narrow, or for a profile that has none to set, are refused', (t) => {
  t.throws(() => withDensityOptions(getProfile('sr'), { bandwidths: { sr: [0.2, 0, 0.2, 0.2] } }), {
    message: /bandwidth is 0; expected/,
  });
  t.throws(() => withDensityOptions(getProfile('fused'), { bandwidths: 'mesh' }), {
    message: /fused has no bandwidths/,
  });
});
