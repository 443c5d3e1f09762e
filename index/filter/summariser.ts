// A summary is the global block summed in 256 groups, one byte each. Since |sum of differences| is at most the sum
// of |differences|, and clamping only draws values together, two summaries give a lower bound of the global
// term, whatever the groups are.
import { CodesKernel } from '../../engine/kernels/codes.js';
import { STEP_RUN, SUMMARY_SIZE, type GraphKernel } from '../../engine/kernels/graph.js';
import type { Layout } from '../../engine/layout.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { SortedWords, totalWeight, wordShares } from './features.js';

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
  /** The distance that 1 in the kernel's bounds stands for, less a margin for rounding. */
  readonly unit: number;

  private readonly sorted: SortedWords;
  private readonly groups: Uint8Array;
  private readonly steps: Int16Array;
  /** In steps: what each word adds to its group, and each group's sum before any is added. */
  private readonly factors: Float64Array;
  private readonly starts: Float64Array;
  private readonly sums: Float64Array = new Float64Array(SUMMARY_SIZE);

  constructor(layout: Layout, { groups, floors, steps }: Grouping) {
    const inSteps = (value: number, group: number): number =>
      (value * STEP_FRACTIONS) / steps[Math.floor(group / STEP_RUN)];
    this.unit = ((1 - 1e-6) * totalWeight(layout.global)) / (FULL_SCALE * STEP_FRACTIONS);
    this.sorted = new SortedWords(new CodesKernel(SortedWords.bytesFor(layout)), layout);
    this.groups = Uint8Array.from(groups);
    this.steps = Int16Array.from(steps);
    this.factors = wordShares(layout.global, layout.globalWords).map((share, word) =>
      inSteps(share, groups[word]),
    );
    this.starts = Float64Array.from(floors, (floor, group) => -inSteps(floor, group));
  }

  /** Writes a signature's summary to `out`, from place `at`. */
  summarise(signature: Uint16Array, out: Uint8Array, at: number): void {
    const { sums, factors, groups } = this;
    const words = this.sorted.load(signature);
    sums.set(this.starts);
    for (let i = 0; i < groups.length; i++) sums[groups[i]] += factors[i] * words[i];
    for (let i = 0; i < SUMMARY_SIZE; i++) out[at + i] = sums[i] < 0 ? 0 : sums[i] > 255 ? 255 : sums[i];
  }

  /** Makes a signature the one that the rows' summaries are held against. */
  setQuery(signature: Uint16Array, { query }: GraphKernel): void {
    this.summarise(signature, query.summary, 0);
    query.steps.set(this.steps);
  }
}
