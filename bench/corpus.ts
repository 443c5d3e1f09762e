// Writes a seeded corpus of deformed copies of a folder's models, a thousand to a subfolder.
//
//   node dist/bench/corpus.js <models> <out> <count> [seed]
import { basename } from 'node:path';
import { writeModel } from '../cli/demo/files.js';
import { createRandom } from '../engine/random.js';
import { listModels, loadMesh, type Mesh } from '../index/index.js';
import { deform } from './deform.js';

/** Larger models are left out, so that 100,000 files fit in a few gigabytes. */
const MOST_TRIANGLES = 4000;

const [models, out, count, seed = '1'] = process.argv.slice(2);
const parents: { name: string; mesh: Mesh }[] = [];
for (const { path } of (await listModels(models)).models) {
  const mesh = await loadMesh(path);
  if (mesh.indices.length <= 3 * MOST_TRIANGLES) parents.push({ name: basename(path), mesh });
}
parents.sort((a, b) => (a.name < b.name ? -1 : 1));

const random = createRandom(Number(seed));
for (let i = 0; i < Number(count); i++) {
  const { name, mesh } = parents[Math.floor(random() * parents.length)];
  const folder = String(Math.floor(i / 1000)).padStart(3, '0');
  writeModel(out, { path: `${folder}/${i}-of-${name}.stl`, mesh: deform(mesh, random) });
}
console.log(`Wrote ${count} deformations of ${parents.length} models to ${out}.`);
