// How far a copy lies from its original, for each kind of copy:
//   node dist/bench/invariance.js path/to/models [--models N] [--profile P]
import { basename } from 'node:path';
import { compareSignatures } from '../engine/distance/compare.js';
import { extractShape } from '../engine/extract.js';
import { surfaceArea, type Mesh } from '../engine/mesh.js';
import { createRandom } from '../engine/random.js';
import { quantile } from '../engine/quantile.js';
import { meshesIn, readArguments } from './collection.js';
import { PLANTS, type Plant } from './duplicates/plants.js';

const mapped = (mesh: Mesh, change: (value: number) => number): Mesh => ({
  ...mesh,
  positions: mesh.positions.map(change),
});

/** As a file would hold it: six significant digits of text, or float32. */
const saved = (mesh: Mesh, { obj }: Plant): Mesh =>
  mapped(mesh, obj ? (value) => Number(value.toPrecision(6)) : Math.fround);

const { source, count, profile } = readArguments();
const random = createRandom(1);
// A mirrored or rescaled copy is another part, but it is the same shape.
const kinds = PLANTS.filter(({ same, name }) => same || /mirror|scale/.test(name));
const results = kinds.map((plant) => ({ plant, distances: [] as number[], paths: [] as string[] }));

for await (const { path, mesh } of meshesIn(source, count)) {
  const { signature } = extractShape(mesh, profile);
  for (const { plant, distances, paths } of results) {
    const copy = await plant.make(mesh, random, path);
    // Simplifying can eat whole faces of a two-sided model, and what is left is no copy.
    if (!copy || (plant.same && Math.abs(surfaceArea(copy) / surfaceArea(mesh) - 1) > 0.001)) continue;
    distances.push(
      compareSignatures(profile, signature, extractShape(saved(copy, plant), profile).signature).distance,
    );
    paths.push(path);
  }
}

const within = (distances: number[], limit: number): string =>
  `${((100 * distances.filter((distance) => distance <= limit).length) / distances.length).toFixed(1)}%`;

console.table(
  results
    .filter(({ distances }) => distances.length > 0)
    .map(({ plant, distances, paths }) => ({
      copy: plant.name,
      models: distances.length,
      median: quantile(distances, 0.5).toFixed(4),
      p95: quantile(distances, 0.95).toFixed(4),
      worst: quantile(distances, 1).toFixed(4),
      'within 0.02': within(distances, 0.02),
      'within 0.08': within(distances, 0.08),
      'worst model': basename(paths[distances.indexOf(quantile(distances, 1))]).slice(0, 20),
    })),
);
