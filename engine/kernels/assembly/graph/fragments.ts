// Compares two codes of 8 fragments x 16 values: sketches (i8) by squared L2, and summaries (u8) by L1. A code
// holds, for each pair of values, that pair of all eight fragments, so that one vector serves four cells of the
// cost matrix. The query's code is i16.
import { sumFloats, sumInts } from '../distance/lanes';

function loadPairs<T>(at: usize): v128 {
  return isSigned<T>() ? v128.load8x8_s(at) : v128.load8x8_u(at);
}

function addCost<T>(total: v128, pair: v128, pairs: v128): v128 {
  const difference = i16x8.sub(pair, pairs);
  if (isSigned<T>()) return i32x4.add(total, i32x4.dot_i16x8_s(difference, difference));
  return i32x4.add(total, i32x4.extadd_pairwise_i16x8_s(i16x8.abs(difference)));
}

/** The least lane of each of four vectors. */
function leastLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.min_s(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.min_s(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.min_s(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

function lower(least: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(least, i32x4.min_s(v128.load(least), i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d))));
}

/** Sets all but the `parts` least of eight i32 to 0. */
function keepLeast(values: usize, parts: i32): void {
  // With its place in its lowest bits, no value equals another.
  const low = v128.or(i32x4.shl(v128.load(values), 3), i32x4(0, 1, 2, 3));
  const high = v128.or(i32x4.shl(v128.load(values, 16), 3), i32x4(4, 5, 6, 7));
  let lowRank = i32x4.splat(0);
  let highRank = lowRank;
  for (let i = 0; i < 8; i++) {
    const value = i32x4.splat((load<i32>(values + 4 * i) << 3) | i);
    lowRank = i32x4.sub(lowRank, i32x4.gt_s(low, value));
    highRank = i32x4.sub(highRank, i32x4.gt_s(high, value));
  }
  const kept = i32x4.splat(parts);
  v128.store(values, v128.and(v128.load(values), i32x4.gt_s(kept, lowRank)));
  v128.store(values, v128.and(v128.load(values, 16), i32x4.gt_s(kept, highRank)), 16);
}

/** Writes the cost matrix's least in each row and then in each column, as 16 i32, with `parts` of each kept. */
function leastCosts<T>(query: usize, code: usize, parts: i32, minima: usize): void {
  v128.store(minima, i32x4.splat(i32.MAX_VALUE), 32);
  v128.store(minima, i32x4.splat(i32.MAX_VALUE), 48);
  // Four fragments of the query at a time.
  for (let rows: usize = 0; rows < 32; rows += 16) {
    let low0 = i32x4.splat(0);
    let low1 = low0,
      low2 = low0,
      low3 = low0,
      high0 = low0,
      high1 = low0,
      high2 = low0,
      high3 = low0;
    for (let a = query + rows, b = code; b < code + 128; a += 32, b += 16) {
      const low = loadPairs<T>(b);
      const high = loadPairs<T>(b + 8);
      let pair = v128.load32_splat(a, 0);
      low0 = addCost<T>(low0, pair, low);
      high0 = addCost<T>(high0, pair, high);
      pair = v128.load32_splat(a, 4);
      low1 = addCost<T>(low1, pair, low);
      high1 = addCost<T>(high1, pair, high);
      pair = v128.load32_splat(a, 8);
      low2 = addCost<T>(low2, pair, low);
      high2 = addCost<T>(high2, pair, high);
      pair = v128.load32_splat(a, 12);
      low3 = addCost<T>(low3, pair, low);
      high3 = addCost<T>(high3, pair, high);
    }
    v128.store(
      minima + rows,
      leastLanes(
        i32x4.min_s(low0, high0),
        i32x4.min_s(low1, high1),
        i32x4.min_s(low2, high2),
        i32x4.min_s(low3, high3),
      ),
    );
    lower(minima + 32, low0, low1, low2, low3);
    lower(minima + 48, high0, high1, high2, high3);
  }
  keepLeast(minima, parts);
  keepLeast(minima + 32, parts);
}

/** The mean L2 from a fragment to its nearest in the other sketch, over the `parts` nearest of each side. */
export function sketchLocal(query: usize, sketch: usize, parts: i32, room: usize): f32 {
  leastCosts<i8>(query, sketch, parts, room);
  let total = f32x4.splat(0);
  for (let at = room; at < room + 64; at += 16)
    total = f32x4.add(total, f32x4.sqrt(f32x4.convert_i32x4_s(v128.load(at))));
  return sumFloats(total) / (2 * <f32>parts);
}

/** No `parts` pairs of distinct fragments have a smaller sum of L1s between their summaries. */
export function summaryPairs(query: usize, summary: usize, parts: i32, room: usize): u32 {
  leastCosts<u8>(query, summary, parts, room);
  const byRows = sumInts(i32x4.add(v128.load(room), v128.load(room, 16)));
  return max(byRows, sumInts(i32x4.add(v128.load(room, 32), v128.load(room, 48))));
}
