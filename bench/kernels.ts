// Times each step of the distance, in cache.
//
//   node dist/bench/kernels.js <model> <another model>
import Benchmark from 'benchmark';
import { DistanceKernel } from '../engine/kernels/distance.js';
import { bytesOf } from '../engine/kernels/kernel.js';
import { layoutOf } from '../engine/layout.js';
import { extractShape, getProfile, loadMesh } from '../index/index.js';

const meshes = await Promise.all(process.argv.slice(2, 4).map((path) => loadMesh(path)));
for (const profile of ['dsr', 'fused'].map(getProfile)) {
  const kernel = new DistanceKernel(layoutOf(profile));
  kernel.query.set(bytesOf(extractShape(meshes[0], profile).signature.words));
  kernel.room(0).set(bytesOf(extractShape(meshes[1], profile).signature.words));
  kernel.prepareQuery();
  const steps = {
    'global term': () => kernel.globalL1(Infinity),
    'cost matrix': () => kernel.fillCosts(),
    'lower bound': () => kernel.boundLocal(profile.parts),
    'Hungarian method': () => kernel.solve(),
  };
  for (const [name, step] of Object.entries(steps)) {
    const { stats } = new Benchmark(step, { maxTime: 1 }).run();
    console.log(`${profile.name}, ${name}: ${(1e9 * stats.mean).toFixed(0)} ns ± ${stats.rme.toFixed(1)}%`);
  }
}
