// Repeats the comparisons of Akgul et al. 2006, on whole shapes with no fragments, and prints each one's DCG.
//
//   node dist/bench/density-paper.js <folder> [classes.cla]
import { databaseBandwidths, meshBandwidths, withDensityOptions } from '../engine/descriptors/bandwidths.js';
import { scottBandwidths } from '../engine/descriptors/scott.js';
import { Comparer } from '../engine/distance/comparer.js';
import { judgeRanking } from '../engine/evaluation/quality.js';
import { extractShape } from '../engine/extract.js';
import { withPosedSurface } from '../engine/geometry/pose.js';
import { sampleSurface } from '../engine/geometry/sampling.js';
import type { Bandwidths } from '../engine/kernels/gauss.js';
import type { Feature, Observations, Sampling } from '../engine/kernels/observations.js';
import type { Mesh } from '../engine/mesh.js';
import type { Profile } from '../engine/profile.js';
import { getProfile } from '../engine/profiles.js';
import { packSignature, type Signature } from '../engine/signature.js';
import { listLabelled } from '../index/evaluate/collection.js';
import { loadModel } from '../index/ingest/extractor.js';
import {
  cordAndAngleHistograms,
  extendedGaussianImage,
  normalDensity,
  univariateDensities,
} from './density-paper/baselines.js';

type Matrix = number[][];

const FEATURES = ['sr', 'st', 'sc'];
const JOINS = [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]];

const [folder, classes] = process.argv.slice(2);
if (!folder) {
  console.error('usage: node dist/bench/density-paper.js <folder> [classes.cla]');
  process.exit(2);
}
const { members, inputs, skipped } = await listLabelled(folder, { classes });
for (const { path, reason } of skipped) console.error(`skipped ${path}: ${reason}`);
const labels = members.map(({ label }) => label);
const meshes: Mesh[] = [];
for (const input of inputs) meshes.push(await loadModel(input));

function distances(profile: Profile, signatures: Signature[]): Matrix {
  const comparer = new Comparer(profile);
  return signatures.map((query) => {
    comparer.setQuery(query);
    return signatures.map((other) => comparer.setOther(other).distance({ parts: 0, localWeight: 0 }));
  });
}

/** The DCG of descriptors joined, which adds their distances. */
function dcgOf(...matrices: Matrix[]): string {
  const scoresOf = (query: number): number[] =>
    labels.map((_, other) => matrices.reduce((sum, matrix) => sum + matrix[query][other], 0));
  return (100 * judgeRanking(labels, scoresOf).dcg).toFixed(1);
}

const printRow = (title: string, cells: string[]): void =>
  console.log(title.padEnd(36) + cells.map((cell) => cell.padStart(10)).join(''));

/** One of the product's densities. */
function density(feature: string, sampling: Sampling, level: 'database' | 'mesh'): Matrix {
  const sampled = withDensityOptions({ ...getProfile(feature), fragment: [] }, { sampling });
  const bandwidths =
    level === 'mesh' ? level : databaseBandwidths(meshes.map((mesh) => meshBandwidths(mesh, sampled)));
  const profile = withDensityOptions(sampled, { bandwidths });
  return distances(
    profile,
    meshes.map((mesh) => extractShape(mesh, profile).signature),
  );
}

function observeAll<T>(feature: Feature, sampling: Sampling, use: (observations: Observations) => T): T[] {
  return meshes.map((mesh) =>
    withPosedSurface(mesh, (surface) => use(sampleSurface(surface, feature, sampling))),
  );
}

function fittedBandwidths(feature: Feature, dimensions: number): Bandwidths {
  const each = observeAll(feature, 'simpson', (observations) => ({
    [feature]: scottBandwidths(observations, dimensions),
  }));
  return databaseBandwidths(each)[feature]!;
}

/** A descriptor from outside the product, scaled and compared as the product's are. */
function baseline(
  feature: Feature,
  sampling: Sampling,
  describe: (observations: Observations) => ArrayLike<number>[],
): Matrix {
  const blocks = observeAll(feature, sampling, describe);
  const global = blocks[0].map(({ length }) => ({
    descriptor: 'baseline',
    revision: 1,
    parameters: {},
    size: length,
    weight: 1,
  }));
  const profile = { ...getProfile(feature), global, fragment: [] };
  return distances(
    profile,
    blocks.map((block) => packSignature(profile, [block])),
  );
}

console.log(`DCG in %, ${meshes.length} models\n`);
printRow(
  'Sampling, bandwidths',
  JOINS.map((join) => join.map((i) => FEATURES[i]).join('+')),
);
for (const [sampling, level] of [
  ['simpson', 'database'],
  ['simpson', 'mesh'],
  ['barycentre', 'database'],
] as const) {
  const matrices = FEATURES.map((feature) => density(feature, sampling, level));
  printRow(
    `${sampling}, ${level}`,
    JOINS.map((join) => dcgOf(...join.map((i) => matrices[i]))),
  );
}

console.log();
printRow('Cord and angle histograms', [dcgOf(baseline('sr', 'barycentre', cordAndAngleHistograms))]);
printRow('Univariate densities of sr', [
  dcgOf(baseline('sr', 'simpson', univariateDensities(fittedBandwidths('sr', 1)))),
]);
printRow('Extended Gaussian image', [dcgOf(baseline('st', 'barycentre', extendedGaussianImage))]);
printRow('Density of the normal', [
  dcgOf(baseline('st', 'simpson', normalDensity(fittedBandwidths('st', 3)))),
]);
