// The profile of an index of users' own vectors. They are not normalised: every value gets the same step.
import { OctomatchError } from '../../engine/errors.js';
import { FRAGMENTS, type Profile, type Segment } from '../../engine/profile.js';
import { quantile } from '../../engine/quantile.js';
import { FULL_SCALE, type SignatureValues } from '../../engine/signature.js';

const VECTORS = 'vectors';

/** Values in the global block, and in one fragment. */
export const MAX_BLOCK_SIZE = 2 ** 16;

/** A segment's integers share 16 bits, so shorter segments give finer steps, and longer ones quicker searches. */
const SEGMENT_SIZES = [128, 64, 32, 16, 8];
/** Later queries and imports may be at least this many times as large as the largest seen. */
const HEADROOM = 4;
/** Steps in the typical difference between two shapes' values: how many are enough, and how many too few. */
const ENOUGH_STEPS = 64;
const TOO_FEW_STEPS = 4;
const MOST_DIFFERENCES = 100_000;

export const holdsVectors = (profile: Profile): boolean => profile.name === VECTORS;

export const blockSize = (block: Pick<Segment, 'size'>[]): number =>
  block.reduce((sum, { size }) => sum + size, 0);

type Row = SignatureValues<ArrayLike<number>>;

/** What one pass over vectors finds, which is all that their profile depends on. */
export class VectorSurvey {
  private signed: boolean = false;
  /** For each segment size, the largest L1 norm of a segment. */
  private readonly norms: number[] = SEGMENT_SIZES.map(() => 0);
  private largest: { norm: number; row: number } = { norm: 0, row: 0 };
  /** The mean difference in a value, from one row to the next. */
  private readonly differences: number[] = [];
  private previous: Row | undefined;
  private rows: number = 0;

  /** The row's arrays must stay as they are until the next call returns. */
  add(row: Row): void {
    const blocks = [row.global, ...row.fragments];
    for (const block of blocks) this.measure(block);
    if (this.previous && this.differences.length < MOST_DIFFERENCES) {
      const difference = meanDifference(blocks, [this.previous.global, ...this.previous.fragments]);
      if (difference > 0) this.differences.push(difference);
    }
    this.previous = row;
    this.rows++;
  }

  /** The profile with the longest segments that still keep the vectors apart. */
  profile(globalSize: number, fragmentSize: number): Profile {
    const typical = quantile(this.differences, 0.5) || Infinity;
    // A power of two, so that whole numbers and short fractions are stored exactly.
    const steps = this.norms.map((norm) => 2 ** Math.ceil(Math.log2((HEADROOM * (norm || 1)) / FULL_SCALE)));
    const enough = steps.findIndex((step) => step * ENOUGH_STEPS <= typical);
    const [size, step] = [SEGMENT_SIZES.at(enough)!, steps.at(enough)!];
    if (step * TOO_FEW_STEPS > typical) {
      throw new OctomatchError(
        'LIMIT_EXCEEDED',
        `values typically differ by ${typical.toPrecision(2)}, but row ${this.largest.row} is so large that ` +
          `16 bits give steps of ${step.toPrecision(2)}; centre or normalise the vectors, or leave out outliers`,
      );
    }
    const segments = (total: number): Segment[] =>
      Array.from({ length: Math.ceil(total / size) }, (_, i) => ({
        descriptor: VECTORS,
        revision: 1,
        parameters: {},
        size: Math.min(size, total - i * size),
        weight: step * FULL_SCALE,
        signed: this.signed,
      }));
    return {
      name: VECTORS,
      revision: 1,
      power: 1,
      global: segments(globalSize),
      fragment: segments(fragmentSize),
      parts: FRAGMENTS,
      localWeight: fragmentSize > 0 ? 1 : 0,
    };
  }

  private measure(block: ArrayLike<number>): void {
    const shortest = SEGMENT_SIZES.at(-1)!;
    const sums = SEGMENT_SIZES.map(() => 0);
    for (let start = 0; start < block.length; start += shortest) {
      let norm = 0;
      for (let i = start, end = Math.min(block.length, start + shortest); i < end; i++) {
        if (block[i] < 0) this.signed = true;
        norm += Math.abs(block[i]);
      }
      if (!Number.isFinite(norm)) {
        throw new OctomatchError('INVALID_FILE', `row ${this.rows} has a value that is not a finite number`);
      }
      if (norm > this.largest.norm) this.largest = { norm, row: this.rows };
      for (let s = 0; s < sums.length; s++) {
        sums[s] = (start % SEGMENT_SIZES[s] === 0 ? 0 : sums[s]) + norm;
        if (sums[s] > this.norms[s]) this.norms[s] = sums[s];
      }
    }
  }
}

function meanDifference(a: ArrayLike<number>[], b: ArrayLike<number>[]): number {
  let sum = 0;
  let count = 0;
  a.forEach((values, block) => {
    for (let i = 0; i < values.length; i++) sum += Math.abs(values[i] - b[block][i]);
    count += values.length;
  });
  return sum / count;
}
