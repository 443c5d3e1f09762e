export const SUMMARY: usize = 256;

/**
 * A lower bound of the L1 between two summaries' values before rounding: each difference less 1, times its
 * step. `query` has one i16 step for every 16 values after its own 256 bytes.
 */
export function summaryBound(query: usize, summary: usize): u32 {
  const one = i8x16.splat(1);
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < SUMMARY; at += 16) {
    const a = v128.load(query + at);
    const b = v128.load(summary + at);
    const apart = i8x16.sub_sat_u(i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b)), one);
    const pairs = i16x8.extadd_pairwise_i8x16_u(apart);
    total = i32x4.add(total, i32x4.dot_i16x8_s(pairs, v128.load16_splat(query + SUMMARY + (at >> 3))));
  }
  total = i32x4.add(total, v128.shuffle<i32>(total, total, 2, 3, 0, 1));
  return i32x4.extract_lane(total, 0) + i32x4.extract_lane(total, 1);
}
