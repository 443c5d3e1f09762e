// The local term of the flexible distance (Schreck et al. 2012), and its lower bound.
import { blockL1 } from './blocks';

const VALUES = memory.data(8 * 8);
const SORTED = memory.data(8 * 8);

/** The mean of the `parts` least of `VALUES`, summed from the least up so that rounding is monotonic. */
function meanOfLeast(parts: usize): f64 {
  for (let i: usize = 0; i < 8; i++) {
    const value = load<u64>(VALUES + 8 * i);
    let rank: usize = 0;
    for (let j: usize = 0; j < 8; j++) rank += <usize>(load<u64>(VALUES + 8 * j) < value + <u64>(j < i));
    store<u64>(SORTED + 8 * rank, value);
  }
  let total: f64 = 0;
  for (let i: usize = 0; i < parts; i++) total += load<f64>(SORTED + 8 * i);
  return total / <f64>parts;
}

/** The local term at `parts` 0: the mean L1 of the fragments in fixed order. */
export function fixedLocal(table: usize, a: usize, b: usize, stride: usize): f64 {
  let total: f64 = 0;
  for (let i: usize = 0; i < 8; i++) total += blockL1(table, a + i * stride, b + i * stride);
  return total / 8;
}

/** The mean of a matching's `parts` cheapest pairs. */
export function matchedLocal(costs: usize, columnOf: usize, parts: usize): f64 {
  for (let row: usize = 0; row < 8; row++) {
    store<f64>(VALUES + 8 * row, load<f64>(costs + 64 * row + 8 * <usize>load<u8>(columnOf + row)));
  }
  return meanOfLeast(parts);
}

/**
 * A lower bound of `matchedLocal` for every matching. Its pairs lie in different rows, and each costs at
 * least its row's minimum; the same goes for columns.
 */
export function boundLocal(costs: usize, parts: usize): f64 {
  for (let row: usize = 0; row < 8; row++) {
    const at = costs + 64 * row;
    const least = f64x2.pmin(
      f64x2.pmin(v128.load(at), v128.load(at, 16)),
      f64x2.pmin(v128.load(at, 32), v128.load(at, 48)),
    );
    v128.store64_lane(VALUES + 8 * row, f64x2.pmin(least, v128.shuffle<i64>(least, least, 1, 0)), 0);
  }
  const byRows = meanOfLeast(parts);
  for (let at: usize = 0; at < 64; at += 16) {
    let least = v128.load(costs + at);
    for (let row: usize = 1; row < 8; row++) least = f64x2.pmin(least, v128.load(costs + 64 * row + at));
    v128.store(VALUES + at, least);
  }
  return max(byRows, meanOfLeast(parts));
}

/** Whether the bytes at `a` sort after those at `b`. `bytes` is a multiple of 16. */
export function sortsAfter(a: usize, b: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 16) {
    const differing = <usize>i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (differing != 0) return load<u8>(a + at + ctz(differing)) > load<u8>(b + at + ctz(differing));
  }
  return false;
}
