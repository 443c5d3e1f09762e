// A summary is the global block summed in 384 groups, one byte each. Since |sum of differences| is at most the sum
// of |differences|, and clamping only draws values together, two summaries give a lower bound of the global
// term, whatever the groups are. Any-pose values are summed over cells that every pose keeps whole, so this
// outline of them can be tried in every pose too.
import { CodesKernel, type Groups } from '../../engine/kernels/codes.js';
import { STEP_RUN, SUMMARY_SIZE, type GraphKernel } from '../../engine/kernels/graph.js';
import type { Layout } from '../../engine/layout.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { totalWeight, wordShares } from './features.js';

/** Steps are whole numbers of sixteenths. */
export const STEP_FRACTIONS = 16;

export interface Grouping {
  /** The group of each word of the global block. */
  groups: number[];
  /** The sum that a byte of 0 stands for, in each group. */
  floors: number[];
  /** What one more in a byte stands for, in each run of 16 groups. */
  steps: number[];
}

export class Summariser {
  /** The most that rounding to bytes can add to the L1 of two summaries. */
  readonly rounding: number;
  /** The distance that 1 in that L1 stands for. */
  readonly unit: number;

  private readonly outlined: boolean;
  private readonly steps: Int16Array;
  private readonly kernel: CodesKernel;
  /** Counted in steps. */
  private readonly groups: Groups;
  private readonly words: Uint16Array;
  private readonly summary: Uint8Array;

  constructor(layout: Layout, { groups, floors, steps }: Grouping) {
    const inSteps = (value: number, group: number): number =>
      (value * STEP_FRACTIONS) / steps[Math.floor(group / STEP_RUN)];
    this.rounding = STEP_RUN * steps.reduce((sum, step) => sum + step);
    this.unit = totalWeight(layout.global) / (FULL_SCALE * STEP_FRACTIONS);
    this.outlined = layout.directionWords > 0;
    this.steps = Int16Array.from(steps);
    const kernel = (this.kernel = new CodesKernel(12 * groups.length + 17 * SUMMARY_SIZE));
    const shares = wordShares(layout.global, layout.globalWords);
    this.groups = {
      factors: kernel.filled(
        Float64Array,
        shares.map((share, word) => inSteps(share, groups[word])),
      ),
      groups: kernel.filled(Uint16Array, groups),
      starts: kernel.filled(
        Float64Array,
        floors.map((floor, group) => -inSteps(floor, group)),
      ),
      sums: kernel.array(Float64Array, SUMMARY_SIZE),
    };
    this.words = kernel.array(Uint16Array, layout.globalWords);
    this.summary = kernel.array(Uint8Array, SUMMARY_SIZE);
  }

  /** Writes a signature's summary to `out`, from place `at`. */
  summarise(words: Uint16Array, out: Uint8Array, at: number): void {
    this.words.set(words.subarray(0, this.words.length));
    this.kernel.sumGroups(this.words, this.groups, this.summary);
    out.set(this.summary, at);
  }

  /** Makes a signature the one that the rows' summaries are held against. */
  setQuery(words: Uint16Array, kernel: GraphKernel): void {
    this.summarise(words, kernel.query.summary, 0);
    kernel.query.steps.set(this.steps);
    kernel.prepareSummary(this.outlined);
  }

  /** A shape whose summary lies at least this far from the query's is farther than `distance` from it. */
  limitFor(distance: number): number {
    return Math.floor(distance / this.unit) + this.rounding + 2;
  }
}
