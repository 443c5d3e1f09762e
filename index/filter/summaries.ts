import { CodesKernel } from '../../engine/kernels/codes.js';
import { FULL_SCALE } from '../../engine/signature.js';
import { SUMMARY_SIZE } from './summariser.js';

/** Rows are ordered by their L1 less its lowest bits, in one counting pass. */
const COARSE_BITS = 9;
const BUCKETS = ((2 * FULL_SCALE) >> COARSE_BITS) + 1;

/** The summaries of a list of shapes. */
export class Summaries {
  readonly slots: Uint32Array;
  /** One summary for each of `slots`. */
  readonly values: Uint16Array;
  /** Both of those, as they are stored. */
  readonly bytes: Uint8Array;

  private readonly kernel: CodesKernel;
  private readonly query: Uint16Array;
  private readonly l1s: Uint32Array;
  private readonly order: Uint32Array;
  private readonly starts: Uint32Array = new Uint32Array(BUCKETS + 1);

  constructor(count: number) {
    const kernel = (this.kernel = new CodesKernel(count * (2 * SUMMARY_SIZE + 8)));
    this.values = kernel.array(Uint16Array, count * SUMMARY_SIZE);
    this.slots = kernel.array(Uint32Array, count);
    this.bytes = new Uint8Array(
      this.values.buffer,
      this.values.byteOffset,
      this.values.byteLength + 4 * count,
    );
    this.query = kernel.array(Uint16Array, SUMMARY_SIZE);
    this.l1s = kernel.array(Uint32Array, count);
    this.order = new Uint32Array(count);
  }

  /**
   * Visits every slot whose summary lies within `widest()` of the query's, roughly nearest first.
   * `widest` may shrink with each visit.
   */
  scan(query: Float64Array, widest: () => number, visit: (slot: number) => void): void {
    const { l1s, order, starts, slots } = this;
    this.query.set(query);
    this.kernel.scanL1(this.query, this.values, l1s);

    let limit = Math.min(widest(), 2 * FULL_SCALE);
    starts.fill(0);
    for (let row = 0; row < l1s.length; row++) if (l1s[row] <= limit) starts[(l1s[row] >> COARSE_BITS) + 1]++;
    for (let bucket = 0; bucket < BUCKETS; bucket++) starts[bucket + 1] += starts[bucket];
    for (let row = 0; row < l1s.length; row++)
      if (l1s[row] <= limit) order[starts[l1s[row] >> COARSE_BITS]++] = row;

    for (let bucket = 0, at = 0; bucket < BUCKETS && bucket << COARSE_BITS <= limit; bucket++) {
      for (; at < starts[bucket]; at++) {
        if (l1s[order[at]] > limit) continue;
        visit(slots[order[at]]);
        limit = widest();
      }
    }
  }
}
