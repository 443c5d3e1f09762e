// What keys are made from: a signature's values, arranged so that the pose does not matter.
import { DIRECTION_COUNT, poseShuffles } from '../../engine/geometry/directions.js';
import type { CodesKernel } from '../../engine/kernels/codes.js';
import { LANES, type Layout, type PlacedSegment } from '../../engine/layout.js';

/** The pairs that Batcher's odd-even merge sort compares, in order. */
function* sortingNetwork(count: number): Generator<[number, number]> {
  for (let run = 1; run < count; run *= 2) {
    for (let gap = run; gap >= 1; gap >>= 1) {
      for (let first = gap % run; first + gap < count; first += 2 * gap) {
        for (let i = first; i < first + gap && i + gap < count; i++) {
          if (Math.floor(i / (2 * run)) === Math.floor((i + gap) / (2 * run))) yield [i, i + gap];
        }
      }
    }
  }
}

/** The sets of directions that the 48 poses shuffle among themselves. */
function orbits(): number[][] {
  const shuffles = poseShuffles();
  const found: number[][] = [];
  for (let direction = 0; direction < DIRECTION_COUNT; direction++) {
    (found[Math.min(...shuffles.map((shuffle) => shuffle[direction]))] ??= []).push(direction);
  }
  return Object.values(found);
}

/**
 * The steps that sort each any-pose ring within each orbit. Every pose then gives the same values.
 */
function orbitSortSteps({ plainWords, directionWords }: Layout): Uint32Array {
  const steps: number[] = [];
  for (let lane = 0; lane < directionWords; lane += LANES) {
    const offsetOf = (direction: number): number => 2 * (plainWords + direction * directionWords + lane);
    for (const orbit of orbits()) {
      for (const [a, b] of sortingNetwork(orbit.length)) steps.push(offsetOf(orbit[a]), offsetOf(orbit[b]));
    }
  }
  return Uint32Array.from(steps);
}

export const totalWeight = (block: PlacedSegment[]): number =>
  block.reduce((sum, { segment }) => sum + segment.weight, 0);

/** Each word's share of its block's weight. */
export function wordShares(block: PlacedSegment[], words: number): Float64Array {
  const shares = new Float64Array(words);
  const total = totalWeight(block);
  for (const { segment, places } of block) for (const place of places) shares[place] = segment.weight / total;
  return shares;
}

/** Holds one signature at a time in a kernel's memory, with its orbits sorted. */
export class SortedWords {
  readonly words: Uint16Array;
  private readonly kernel: CodesKernel;
  private readonly steps: Uint32Array;

  /** Enough kernel memory for one of these. */
  static bytesFor({ words, directionWords }: Layout): number {
    return 2 * words + 1024 * directionWords;
  }

  constructor(kernel: CodesKernel, layout: Layout) {
    this.kernel = kernel;
    this.words = kernel.array(Uint16Array, layout.words);
    this.steps = kernel.filled(Uint32Array, orbitSortSteps(layout));
  }

  load(words: Uint16Array): Uint16Array {
    this.words.set(words);
    this.kernel.sortVectors(this.words, this.steps);
    return this.words;
  }
}
