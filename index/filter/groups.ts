// Fits summaries to a collection. Their bound is tight when the values of a group rise and fall together.
import { multiply, type Matrix } from '../../engine/kernels/codes.js';
import {
  CELL_DIRECTIONS,
  OUTLINE_SIZE,
  SKETCH_SIZE,
  STEP_RUN,
  SUMMARY_SIZE,
} from '../../engine/kernels/graph.js';
import { LANES, type Layout, type PlacedSegment } from '../../engine/layout.js';
import { FRAGMENTS } from '../../engine/profile.js';
import { wordShares } from './features.js';
import { addTo, centred, dot, normalise, rowOf, transpose, zeros } from './matrix.js';
import { STEP_FRACTIONS, type Grouping, type Groupings } from './summariser.js';

const ROUNDS = 3;
/** A byte spans this many standard deviations of its group, of which the first few lie below the mean. */
const SPAN = 8;
const BELOW_MEAN = 3;
/** The share of an outline's sums that may be too large for a byte. */
const CLAMPED = 0.001;

const lengthOf = (matrix: Matrix, row: number): number =>
  Math.sqrt(dot(rowOf(matrix, row), rowOf(matrix, row)));

function byFallingLength(matrix: Matrix): number[] {
  const lengths = Array.from({ length: matrix.rows }, (_, row) => lengthOf(matrix, row));
  return [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
}

function sumGroups(byWord: Matrix, groups: number[], count: number): Matrix {
  const sums = zeros(count, byWord.columns);
  groups.forEach((group, word) => addTo(rowOf(sums, group), rowOf(byWord, word), 1));
  return sums;
}

/** Gives each word one of `count` groups, by spherical k-means on how it varies over the sample. */
function cluster(byShape: Matrix, byWord: Matrix, count: number): number[] {
  // Each group starts from one word, spread over the livelier three quarters.
  const groups: number[] = [];
  const liveliest = byFallingLength(byWord);
  const stride = Math.max(1, (0.75 * liveliest.length) / count);
  for (let group = 0; group < Math.min(count, liveliest.length); group++) {
    groups[liveliest[Math.floor(stride * group)]] = group;
  }
  for (let round = 0; round < ROUNDS; round++) {
    const centres = sumGroups(byWord, groups, count);
    for (let group = 0; group < count; group++) normalise(rowOf(centres, group));
    const { values: fits, columns: words } = multiply(centres, byShape);
    for (let word = 0; word < words; word++) {
      let best = 0;
      for (let group = 1; group < count; group++) {
        if (fits[group * words + word] > fits[best * words + word]) best = group;
      }
      groups[word] = best;
    }
  }
  return groups;
}

const stepFor = (span: number): number => 1 + Math.floor((STEP_FRACTIONS * span) / 255);

function fitPlain(items: Float32Array[], words: number, count: number): Grouping {
  const { sample: byShape, mean } = centred(
    items.map((item) => item.subarray(0, words)),
    words,
  );
  const byWord = transpose(byShape);
  const clusters = cluster(byShape, byWord, count);

  // Groups are numbered by falling spread, so that those which share a step need about the same.
  const sums = sumGroups(byWord, clusters, count);
  const order = byFallingLength(sums);
  const deviations = order.map((group) => lengthOf(sums, group) / Math.sqrt(items.length));
  const groups = clusters.map((group) => order.indexOf(group));
  const floors = deviations.map((deviation) => -BELOW_MEAN * deviation);
  groups.forEach((group, word) => (floors[group] += mean[word]));
  const steps = deviations
    .filter((_, group) => group % STEP_RUN === 0)
    .map((deviation) => stepFor(SPAN * deviation));
  return { groups, floors: floors.map((floor) => Math.max(0, floor)), steps };
}

/** The groups of an outline are fixed, and come last. Rings beyond the eighth share the bytes of the first eight. */
function fitOutline(items: Float32Array[], { plainWords, globalWords, directionWords }: Layout): Grouping {
  const groups = Array.from(
    { length: globalWords - plainWords },
    (_, word) => LANES * Math.floor(word / (CELL_DIRECTIONS * directionWords)) + (word % LANES),
  );
  const sums = zeros(items.length, OUTLINE_SIZE);
  items.forEach((item, row) => {
    for (let word = 0; word < groups.length; word++)
      sums.values[row * OUTLINE_SIZE + groups[word]] += item[plainWords + word];
  });
  return {
    groups: groups.map((group) => SUMMARY_SIZE - OUTLINE_SIZE + group),
    floors: Array(OUTLINE_SIZE).fill(0),
    steps: Array(OUTLINE_SIZE / STEP_RUN).fill(
      stepFor(sums.values.sort().at(-1 - CLAMPED * sums.values.length)!),
    ),
  };
}

/** One block of each signature, with each word times its share. */
function weighted(block: PlacedSegment[], length: number, blocks: Uint16Array[]): Float32Array[] {
  const shares = wordShares(block, length);
  return blocks.map((words) => {
    const item = new Float32Array(length);
    for (let i = 0; i < length; i++) item[i] = shares[i] * words[i];
    return item;
  });
}

function fitGlobal(layout: Layout, sample: Uint16Array[]): Grouping {
  const { plainWords, globalWords } = layout;
  const items = weighted(layout.global, globalWords, sample);
  if (plainWords === globalWords) return fitPlain(items, plainWords, SUMMARY_SIZE);
  const parts = [fitPlain(items, plainWords, SUMMARY_SIZE - OUTLINE_SIZE), fitOutline(items, layout)];
  return {
    groups: parts.flatMap(({ groups }) => groups),
    floors: parts.flatMap(({ floors }) => floors),
    steps: parts.flatMap(({ steps }) => steps),
  };
}

/** Fits to a sample of signatures' words. */
export function fitGroupings(layout: Layout, sample: Uint16Array[]): Groupings {
  const { globalWords, fragmentWords } = layout;
  const fragments = sample.map((words, i) => words.subarray(globalWords + (i % FRAGMENTS) * fragmentWords));
  return {
    global: fitGlobal(layout, sample),
    fragment: fitPlain(weighted(layout.fragment, fragmentWords, fragments), fragmentWords, SKETCH_SIZE),
  };
}
