import test from 'ava';
import { decode } from 'fast-png';
import { surfaceArea } from '#dist/engine/mesh.js';
import { cameraFor } from '#dist/server/render/camera.js';
import { fragmentsOf } from '#dist/server/render/fragments.js';
import { rasterize } from '#dist/server/render/raster.js';
import { renderThumbnail } from '#dist/server/render/thumbnail.js';
import { decodeFragments } from '#dist/server/schemas/fragments.js';
import {
  box,
  lPrism,
  mapPoints,
  scale,
  sheet,
  shuffle,
  sphere,
  subdivide,
  translate,
} from '../helpers/meshes.js';

/** The share of pixels in which two meshes' thumbnails differ by more than a shade. */
function difference(...meshes) {
  const [a, b] = meshes.map((mesh) => decode(renderThumbnail(mesh, 'part.stl')).data);
  return a.filter((value, i) => Math.abs(value - b[i]) > 1).length / a.length;
}

test('a thumbnail shows the shape, whatever its winding, tessellation, place or size', (t) => {
  t.true(difference(lPrism(), shuffle(subdivide(lPrism(), 4))) < 0.002);
  t.true(difference(lPrism(), translate(scale(lPrism(), 1e-3), [1e6, 0, 0])) < 0.002);
  t.true(difference(lPrism(), box()) > 0.2);
});

test('vertices that no triangle uses play no part', (t) => {
  const { positions, indices } = box();
  t.is(difference(box(), { positions: Float64Array.of(...positions, NaN, 0, 0, 99, 99, 99), indices }), 0);
});

test('the nearest faces hide the others, and each has its own shade', (t) => {
  const { light } = rasterize(box(), cameraFor(box(), 'a.stl'), 64);
  const shades = new Set(light.map((value) => Math.round(50 * value)));
  t.is(shades.size, 1 + 3);
  const top = light[12 * 64 + 32];
  t.is(Math.round(50 * top), Math.max(...shades));
});

test('a plate is never seen edge-on', (t) => {
  const [sin, cos] = [Math.sin(0.6), Math.cos(0.6)];
  const plate = mapPoints(sheet(), ([x, y]) => [x * sin, y, x * cos]);
  const { depth } = rasterize(plate, cameraFor(plate, 'a.obj'), 64);
  t.true(depth.filter(Number.isFinite).length > 0.2 * depth.length);
});

test('the fragments of a large mesh are thinned, and keep its area', async (t) => {
  const { fragments } = decodeFragments((await fragmentsOf(sphere(640), 'a.stl')).buffer);
  const positions = Float64Array.from(fragments.flatMap((corners) => [...corners]));
  const indices = new Uint32Array(positions.length / 3).map((_, i) => i);
  t.true(indices.length / 3 <= 300_000);
  t.true(Math.abs(surfaceArea({ positions, indices }) / (4 * Math.PI) - 1) < 0.02);
});
