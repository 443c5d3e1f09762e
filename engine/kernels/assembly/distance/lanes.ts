// Within a segment, L1(a, b) = sum(a) + sum(b) - 2 sum(min(a, b)). A segment sums to at most 65,535, so no
// partial sum overflows a 16-bit lane, and the result is exact.

export const VECTOR: usize = 16;

/** `total` plus the lane-wise minimum of `a` and `b`. */
export function addMin(total: v128, a: v128, b: v128): v128 {
  return i16x8.add(total, i16x8.min_u(a, b));
}

/** The sum of four 32-bit lanes. */
export function sumInts(lanes: v128): u32 {
  const halves = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/** The sum of eight unsigned lanes. */
export function sumLanes(lanes: v128): u32 {
  return sumInts(i32x4.extadd_pairwise_i16x8_u(lanes));
}

/** The sum of four f32 lanes. */
export function sumFloats(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}
