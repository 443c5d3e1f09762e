// Estimates the local term from two sketches of 8 fragments x 16 values. A sketch holds, for each pair of
// values, that pair of all eight fragments, so that one dot product serves four cells of the cost matrix.
import { sumFloats } from '../distance/lanes';

function addSquares(total: v128, pair: v128, pairs: v128): v128 {
  const difference = i16x8.sub(pair, pairs);
  return i32x4.add(total, i32x4.dot_i16x8_s(difference, difference));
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

/** The sum of the roots of the `parts` least of the eight i32 at `values`. */
function leastRoots(values: usize, parts: i32): f32 {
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
  const lowKept = v128.and(v128.load(values), i32x4.gt_s(kept, lowRank));
  const highKept = v128.and(v128.load(values, 16), i32x4.gt_s(kept, highRank));
  return sumFloats(
    f32x4.add(f32x4.sqrt(f32x4.convert_i32x4_s(lowKept)), f32x4.sqrt(f32x4.convert_i32x4_s(highKept))),
  );
}

/**
 * The mean L2 from a fragment to its nearest in the other sketch, over the `parts` nearest of each side.
 * `query` is i16 and `sketch` is i8; `minima` is 64 bytes of room.
 */
export function sketchLocal(query: usize, sketch: usize, parts: i32, minima: usize): f32 {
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
    for (let a = query + rows, b = sketch; b < sketch + 128; a += 32, b += 16) {
      const low = v128.load8x8_s(b);
      const high = v128.load8x8_s(b, 8);
      let pair = v128.load32_splat(a, 0);
      low0 = addSquares(low0, pair, low);
      high0 = addSquares(high0, pair, high);
      pair = v128.load32_splat(a, 4);
      low1 = addSquares(low1, pair, low);
      high1 = addSquares(high1, pair, high);
      pair = v128.load32_splat(a, 8);
      low2 = addSquares(low2, pair, low);
      high2 = addSquares(high2, pair, high);
      pair = v128.load32_splat(a, 12);
      low3 = addSquares(low3, pair, low);
      high3 = addSquares(high3, pair, high);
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
  return (leastRoots(minima, parts) + leastRoots(minima + 32, parts)) / (2 * <f32>parts);
}
