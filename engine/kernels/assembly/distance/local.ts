// The local term of the flexible distance (Schreck et al. 2012), and its lower bound.
import { blockL1 } from './blocks';

/** Two lists of eight f64, side by side. */
const VALUES = memory.data(8 * 16, 16);
/** Batcher's sorting network for eight values: each byte has the two places to put in order. */
const NETWORK = memory.data<u8>([
  0x01, 0x23, 0x45, 0x67, 0x02, 0x13, 0x46, 0x57, 0x12, 0x56, 0x04, 0x15, 0x26, 0x37, 0x24, 0x35, 0x12, 0x34,
  0x56,
]);
const EXCHANGES: usize = 19;

/** The greater of both lists' means of their `parts` least, summed from the least up so that rounding is monotonic. */
function meanOfLeast(parts: usize): f64 {
  for (let i: usize = 0; i < EXCHANGES; i++) {
    const places = <usize>load<u8>(NETWORK + i);
    const low = VALUES + (places & 0xf0);
    const high = VALUES + ((places & 0xf) << 4);
    const a = v128.load(low);
    const b = v128.load(high);
    v128.store(low, f64x2.pmin(a, b));
    v128.store(high, f64x2.pmax(a, b));
  }
  let totals = f64x2.splat(0);
  for (let i: usize = 0; i < parts; i++) totals = f64x2.add(totals, v128.load(VALUES + 16 * i));
  return f64x2.extract_lane(f64x2.pmax(totals, v128.shuffle<i64>(totals, totals, 1, 0)), 0) / <f64>parts;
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
    v128.store(VALUES + 16 * row, v128.load64_splat(costs + 64 * row + 8 * <usize>load<u8>(columnOf + row)));
  }
  return meanOfLeast(parts);
}

function leastOfRow(at: usize): v128 {
  const least = f64x2.pmin(
    f64x2.pmin(v128.load(at), v128.load(at, 16)),
    f64x2.pmin(v128.load(at, 32), v128.load(at, 48)),
  );
  return f64x2.pmin(least, v128.shuffle<i64>(least, least, 1, 0));
}

/**
 * A lower bound of `matchedLocal` for every matching. Its pairs lie in different rows, and each costs at
 * least its row's minimum; the same goes for columns.
 */
export function boundLocal(costs: usize, parts: usize): f64 {
  for (let i: usize = 0; i < 8; i += 2) {
    let columns = v128.load(costs + 8 * i);
    for (let row: usize = 1; row < 8; row++)
      columns = f64x2.pmin(columns, v128.load(costs + 64 * row + 8 * i));
    v128.store(VALUES + 16 * i, v128.shuffle<i64>(leastOfRow(costs + 64 * i), columns, 0, 2));
    v128.store(VALUES + 16 * i, v128.shuffle<i64>(leastOfRow(costs + 64 * i + 64), columns, 0, 3), 16);
  }
  return meanOfLeast(parts);
}

/** Whether the bytes at `a` sort after those at `b`. `bytes` is a multiple of 16. */
export function sortsAfter(a: usize, b: usize, bytes: usize): bool {
  for (let at: usize = 0; at < bytes; at += 16) {
    const differing = <usize>i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (differing != 0) return load<u8>(a + at + ctz(differing)) > load<u8>(b + at + ctz(differing));
  }
  return false;
}
