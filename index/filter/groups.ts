// Fits summaries to a collection. Their bound is tight when the values of a group rise and fall together.
import { CodesKernel, multiply, type Matrix } from '../../engine/kernels/codes.js';
import { STEP_RUN, SUMMARY_SIZE } from '../../engine/kernels/graph.js';
import type { Layout } from '../../engine/layout.js';
import { SortedWords, wordShares } from './features.js';
import { addTo, centred, dot, normalise, rowOf, transpose, zeros } from './matrix.js';
import { STEP_FRACTIONS, type Grouping } from './summariser.js';

const ROUNDS = 3;
/** A byte spans this many standard deviations of its group, of which the first few lie below the mean. */
const SPAN = 8;
const BELOW_MEAN = 3;

const lengthOf = (matrix: Matrix, row: number): number =>
  Math.sqrt(dot(rowOf(matrix, row), rowOf(matrix, row)));

function byFallingLength(matrix: Matrix): number[] {
  const lengths = Array.from({ length: matrix.rows }, (_, row) => lengthOf(matrix, row));
  return [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
}

function sumGroups(byWord: Matrix, groups: number[]): Matrix {
  const sums = zeros(SUMMARY_SIZE, byWord.columns);
  groups.forEach((group, word) => addTo(rowOf(sums, group), rowOf(byWord, word), 1));
  return sums;
}

/** Gives each word a group, by spherical k-means on how it varies over the sample. */
function cluster(byShape: Matrix, byWord: Matrix): number[] {
  // Each group starts from one word, spread over the livelier three quarters.
  const groups: number[] = [];
  const liveliest = byFallingLength(byWord);
  const stride = Math.max(1, (0.75 * liveliest.length) / SUMMARY_SIZE);
  for (let group = 0; group < Math.min(SUMMARY_SIZE, liveliest.length); group++) {
    groups[liveliest[Math.floor(stride * group)]] = group;
  }
  for (let round = 0; round < ROUNDS; round++) {
    const centres = sumGroups(byWord, groups);
    for (let group = 0; group < SUMMARY_SIZE; group++) normalise(rowOf(centres, group));
    const { values: fits, columns: words } = multiply(centres, byShape);
    for (let word = 0; word < words; word++) {
      let best = 0;
      for (let group = 1; group < SUMMARY_SIZE; group++) {
        if (fits[group * words + word] > fits[best * words + word]) best = group;
      }
      groups[word] = best;
    }
  }
  return groups;
}

/** Fits to a sample of signatures' words. */
export function fitGrouping(layout: Layout, sample: Uint16Array[]): Grouping {
  const { globalWords } = layout;
  const sorted = new SortedWords(new CodesKernel(SortedWords.bytesFor(layout)), layout);
  const shares = wordShares(layout.global, globalWords);
  const items = sample.map((signature) => {
    const words = sorted.load(signature);
    const item = new Float32Array(globalWords);
    for (let i = 0; i < globalWords; i++) item[i] = shares[i] * words[i];
    return item;
  });
  const { sample: byShape, mean } = centred(items, globalWords);
  const byWord = transpose(byShape);
  const clusters = cluster(byShape, byWord);

  // Groups are numbered by falling spread, so that those which share a step need about the same.
  const sums = sumGroups(byWord, clusters);
  const order = byFallingLength(sums);
  const deviations = order.map((group) => lengthOf(sums, group) / Math.sqrt(sample.length));
  const groups = clusters.map((group) => order.indexOf(group));
  const floors = deviations.map((deviation) => -BELOW_MEAN * deviation);
  groups.forEach((group, word) => (floors[group] += mean[word]));
  const steps = deviations
    .filter((_, group) => group % STEP_RUN === 0)
    .map((deviation) => 1 + Math.floor((STEP_FRACTIONS * SPAN * deviation) / 255));
  return { groups, floors: floors.map((floor) => Math.max(0, floor)), steps };
}
