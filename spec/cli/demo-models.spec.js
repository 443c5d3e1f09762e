import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { writeModel } from '#dist/cli/demo/files.js';
import { demoModels, FAMILIES, generateMesh } from '#dist/cli/demo/models.js';
import { readMesh } from '#dist/engine/formats/index.js';
import { surfaceArea } from '#dist/engine/mesh.js';
import { facesOf, pointsOf } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

test('a seed always gives the same mesh, and another seed a different one', (t) => {
  for (const family of FAMILIES) {
    const [first, again, other] = [1, 1, 2].map((seed) => surfaceArea(generateMesh(family, seed)));
    t.is(first, again);
    t.not(first, other);
  }
});

test('every model is closed and wound one way', (t) => {
  for (const { path, mesh } of demoModels(3)) {
    const names = pointsOf(mesh).map((point) => point.map((value) => Math.round(value * 1e5 + 0.123)).join());
    const edges = facesOf(mesh).flatMap((face) =>
      face.map((from, i) => [names[from], names[face[(i + 1) % 3]]]),
    );
    const forward = new Set(edges.map((edge) => edge.join('>')));
    t.is(edges.filter(([from, to]) => !forward.has(`${to}>${from}`)).length, 0, path);
  }
});

test('the files read back as the meshes that were written', async (t) => {
  const folder = scratch();
  for (const model of demoModels(1)) {
    writeModel(folder, model);
    const read = await readMesh(readFileSync(join(folder, model.path)), model.path);
    t.true(Math.abs(surfaceArea(read) / surfaceArea(model.mesh) - 1) < 1e-5, model.path);
  }
});
