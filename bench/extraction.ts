// Processor time of extraction, without reading. Takes a collection's folder, or a number of triangles for a
// generated ring:
//   node dist/bench/extraction.js path/to/psb [--models N] [--profile P]
//   node dist/bench/extraction.js 10000000
import { extractShape } from '../engine/extract.js';
import { createMesh, type Mesh } from '../engine/mesh.js';
import { quantile } from '../engine/quantile.js';
import { meshesIn, readArguments } from './collection.js';

/** A torus with a bumpy tube, of about so many triangles. */
function ring(triangles: number): Mesh {
  const side = Math.ceil(Math.sqrt(triangles / 2));
  const positions = new Float64Array(3 * side * side);
  const indices = new Uint32Array(6 * side * side);
  const vertex = (i: number, j: number): number => (i % side) * side + (j % side);
  for (let i = 0; i < side; i++) {
    for (let j = 0; j < side; j++) {
      const [around, across] = [(2 * Math.PI * i) / side, (2 * Math.PI * j) / side];
      const tube = 1 + 0.3 * Math.sin(3 * around + across);
      const radius = 3 + tube * Math.cos(across);
      const [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
      positions.set([radius * Math.cos(around), radius * Math.sin(around), tube * Math.sin(across)], 3 * a);
      indices.set([a, b, c, a, c, d], 6 * a);
    }
  }
  return createMesh({ positions, indices });
}

const { source, count, profile } = readArguments();
const models = /^\d+$/.test(source) ? [{ mesh: ring(Number(source)) }] : meshesIn(source, count);

const times: number[] = [];
const sizes: number[] = [];
for await (const { mesh } of models) {
  const start = process.cpuUsage();
  sizes.push(extractShape(mesh, profile).measures.triangles);
  const { user, system } = process.cpuUsage(start);
  times.push((user + system) / 1000);
}

const summary = (numbers: number[]): Record<string, number> => ({
  median: Number(quantile(numbers, 0.5).toFixed(2)),
  mean: Number((numbers.reduce((sum, value) => sum + value, 0) / numbers.length).toFixed(2)),
  p95: Number(quantile(numbers, 0.95).toFixed(2)),
});
console.log(
  `${profile.name}, ${times.length} models, peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
);
console.table({ triangles: summary(sizes), milliseconds: summary(times) });
