// Estimates the local term from two sketches of 8 fragments x 16 values. A sketch holds, for each pair of
// values, that pair of all eight fragments, so that one dot product serves four cells of the cost matrix.
import { sumFloats } from '../distance/lanes';

function squares(total: v128, pair: v128, at: usize): v128 {
  const difference = i16x8.sub(pair, v128.load8x8_s(at));
  return i32x4.add(total, i32x4.dot_i16x8_s(difference, difference));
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
  let lowColumns = i32x4.splat(i32.MAX_VALUE);
  let highColumns = lowColumns;
  for (let row: usize = 0; row < 8; row++) {
    let low = i32x4.splat(0);
    let high = low;
    for (let at: usize = 0; at < 128; at += 16) {
      const pair = v128.load32_splat(query + 2 * at + 4 * row);
      low = squares(low, pair, sketch + at);
      high = squares(high, pair, sketch + at + 8);
    }
    lowColumns = i32x4.min_s(lowColumns, low);
    highColumns = i32x4.min_s(highColumns, high);
    let least = i32x4.min_s(low, high);
    least = i32x4.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
    v128.store32_lane(minima + 4 * row, i32x4.min_s(least, v128.shuffle<i32>(least, least, 1, 0, 3, 2)), 0);
  }
  v128.store(minima, lowColumns, 32);
  v128.store(minima, highColumns, 48);
  return (leastRoots(minima, parts) + leastRoots(minima + 32, parts)) / (2 * <f32>parts);
}
