// A summary is the global block summed in 64 groups. Since |sum of differences| <= sum of |differences|, the L1
// of two summaries is a lower bound of the global term, whatever the groups are. It is tight when the values of a
// group rise and fall together, so the groups are fitted to the collection.
import { CodesKernel, multiply } from '../../engine/kernels/codes.js';
import type { Layout } from '../../engine/layout.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { SortedWords, totalWeight, wordShares } from './features.js';
import { addTo, centred, dot, normalise, rowOf, transpose, zeros } from './matrix.js';

export const SUMMARY_SIZE = 64;
/** Each value is rounded down, which can add almost 1 to its difference. */
const ROUNDING = SUMMARY_SIZE + 1;
const ROUNDS = 6;

/** Gives each word of the global block a group, by spherical k-means on how it varies over the sample. */
export function fitGroups(layout: Layout, sample: Uint16Array[]): number[] {
  const { globalWords } = layout;
  const sorted = new SortedWords(new CodesKernel(SortedWords.bytesFor(layout)), layout);
  const shares = wordShares(layout.global, globalWords);
  const items = sample.map((signature) => {
    const words = sorted.load(signature);
    const item = new Float32Array(globalWords);
    for (let i = 0; i < globalWords; i++) item[i] = shares[i] * words[i];
    return item;
  });
  const byShape = centred(items, globalWords).sample;
  const byWord = transpose(byShape);
  const variances = Array.from(shares, (_, word) => dot(rowOf(byWord, word), rowOf(byWord, word)));
  const liveliest = [...variances.keys()].sort((a, b) => variances[b] - variances[a]);

  // Each group starts from one word, spread over the livelier three quarters.
  const groups = new Array<number>(globalWords).fill(-1);
  for (let group = 0; group < SUMMARY_SIZE; group++) {
    groups[liveliest[Math.floor((0.75 * globalWords * group) / SUMMARY_SIZE)]] = group;
  }
  for (let round = 0; round < ROUNDS; round++) {
    const centres = zeros(SUMMARY_SIZE, byWord.columns);
    groups.forEach((group, word) => group >= 0 && addTo(rowOf(centres, group), rowOf(byWord, word), 1));
    for (let group = 0; group < SUMMARY_SIZE; group++) normalise(rowOf(centres, group));
    const fits = transpose(multiply(centres, byShape));
    for (let word = 0; word < globalWords; word++) {
      groups[word] = rowOf(fits, word).reduce((best, fit, group, row) => (fit > row[best] ? group : best), 0);
    }
  }
  return groups;
}

export class Summariser {
  private readonly sorted: SortedWords;
  private readonly shares: Float64Array;
  private readonly groups: Uint8Array;
  private readonly unit: number;
  private readonly sums: Float64Array = new Float64Array(SUMMARY_SIZE);

  constructor(layout: Layout, groups: number[]) {
    this.sorted = new SortedWords(new CodesKernel(SortedWords.bytesFor(layout)), layout);
    this.shares = wordShares(layout.global, layout.globalWords);
    this.groups = Uint8Array.from(groups);
    this.unit = totalWeight(layout.global) / FULL_SCALE;
  }

  /** A signature's summary, before rounding down. It sums to at most 65,535, and lasts until the next call. */
  summarise(signature: Uint16Array): Float64Array {
    const { sums, shares, groups } = this;
    const words = this.sorted.load(signature);
    sums.fill(0);
    for (let i = 0; i < groups.length; i++) sums[groups[i]] += shares[i] * words[i];
    return sums;
  }

  /** The greatest L1 between the summaries of two signatures whose global term is at most `distance`. */
  widestL1(distance: number): number {
    return distance / this.unit + ROUNDING;
  }
}
