// A summary is a block summed in groups, one byte each: 384 for the global block, and 16 for each fragment. Since
// |sum of differences| is at most the sum of |differences|, and clamping only draws values together, two summaries
// give a lower bound of their blocks' L1, whatever the groups are. Any-pose values are summed over cells that every
// pose keeps whole, so this outline of them can be tried in every pose too.
import { CodesKernel, type Groups } from '../../engine/kernels/codes.js';
import {
  placeInSketch,
  SKETCH_BYTES,
  STEP_RUN,
  SUMMARY_SIZE,
  type GraphKernel,
} from '../../engine/kernels/graph.js';
import type { Layout, PlacedSegment } from '../../engine/layout.js';
import { FRAGMENTS, type Matching } from '../../engine/profile.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { totalWeight, wordShares } from './features.js';

/** Steps are whole numbers of sixteenths. */
export const STEP_FRACTIONS = 16;

export interface Grouping {
  /** The group of each word of the block. */
  groups: number[];
  /** The sum that a byte of 0 stands for, in each group. */
  floors: number[];
  /** What one more in a byte stands for, in each run of 16 groups. */
  steps: number[];
}

export type Groupings = Record<'global' | 'fragment', Grouping>;

/** Summarises one kind of block. */
class BlockSummariser {
  /** The most that rounding to bytes can add to the L1 of two summaries, with each byte weighed by its step. */
  readonly rounding: number;
  /** The distance that 1 in that L1 stands for. */
  readonly unit: number;
  readonly steps: Int16Array;

  private readonly kernel: CodesKernel;
  /** Counted in steps. */
  private readonly groups: Groups;
  private readonly words: Uint16Array;
  private readonly summary: Uint8Array;

  constructor(block: PlacedSegment[], { groups, floors, steps }: Grouping) {
    const inSteps = (value: number, group: number): number =>
      (value * STEP_FRACTIONS) / steps[Math.floor(group / STEP_RUN)];
    this.rounding = STEP_RUN * steps.reduce((sum, step) => sum + step);
    this.unit = totalWeight(block) / (FULL_SCALE * STEP_FRACTIONS);
    this.steps = Int16Array.from(steps);
    const kernel = (this.kernel = new CodesKernel(12 * groups.length + 17 * floors.length));
    const factors = wordShares(block, groups.length).map((share, word) => inSteps(share, groups[word]));
    const starts = floors.map((floor, group) => -inSteps(floor, group));
    this.groups = {
      factors: kernel.filled(Float64Array, factors),
      groups: kernel.filled(Uint16Array, groups),
      starts: kernel.filled(Float64Array, starts),
      sums: kernel.array(Float64Array, floors.length),
    };
    this.words = kernel.array(Uint16Array, groups.length);
    this.summary = kernel.array(Uint8Array, floors.length);
  }

  /** The summary of the block that starts at word `from`. It is valid until the next call. */
  of(words: Uint16Array, from: number): Uint8Array {
    this.words.set(words.subarray(from, from + this.words.length));
    this.kernel.sumGroups(this.words, this.groups, this.summary);
    return this.summary;
  }
}

export class Summariser {
  /** Whether summaries have an outline. If not, the kernel's quick bound is already their L1. */
  readonly outlined: boolean;
  /** An L1 between global summaries that rounding alone may well give. */
  readonly noise: number;

  private readonly layout: Layout;
  private readonly global: BlockSummariser;
  private readonly fragment: BlockSummariser;

  constructor(layout: Layout, { global, fragment }: Groupings) {
    this.layout = layout;
    this.outlined = layout.directionWords > 0;
    this.global = new BlockSummariser(layout.global, global);
    this.noise = this.global.rounding / 4;
    this.fragment = new BlockSummariser(layout.fragment, fragment);
  }

  /** Writes a signature's summaries to a row. */
  summarise(words: Uint16Array, { arrays }: GraphKernel, row: number): void {
    arrays.summaries.set(this.global.of(words, 0), row * SUMMARY_SIZE);
    this.summariseFragments(words, arrays.fragmentSummaries, row * SKETCH_BYTES);
  }

  /** Makes a signature the one that the rows' global summaries are held against. */
  setQuery(words: Uint16Array, kernel: GraphKernel): void {
    kernel.query.summary.set(this.global.of(words, 0));
    kernel.query.steps.set(this.global.steps);
    kernel.prepareSummary(this.outlined);
  }

  /** A shape whose global summary lies at least this far from the query's is farther than `distance` from it. */
  limitFor(distance: number): number {
    return Math.floor(distance / this.global.unit) + this.global.rounding + 2;
  }

  /** Gives a lower bound of each row's weighted local term, in the units of `limitFor`. */
  localBounds(
    words: Uint16Array,
    kernel: GraphKernel,
    { parts, localWeight }: Matching,
  ): (row: number) => number {
    const { rounding, unit, steps } = this.fragment;
    const scale = (localWeight * unit) / this.global.unit;
    const counted = parts || FRAGMENTS;
    if (scale === 0) return () => 0;
    this.summariseFragments(words, kernel.query.fragmentSummary, 0);
    return (row) =>
      Math.floor(scale * Math.max(0, (steps[0] * kernel.leastPairs(row, counted)) / counted - rounding));
  }

  private summariseFragments(words: Uint16Array, out: Uint8Array | Int16Array, at: number): void {
    const { globalWords, fragmentWords } = this.layout;
    for (let fragment = 0; fragment < FRAGMENTS; fragment++) {
      const summary = this.fragment.of(words, globalWords + fragment * fragmentWords);
      for (let i = 0; i < summary.length; i++) out[at + placeInSketch(fragment, i)] = summary[i];
    }
  }
}
