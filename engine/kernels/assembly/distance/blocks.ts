// L1 between blocks of plain segments. A segment table has, for each segment, its length in bytes and its
// weight per integer, both as f64, and ends with a length of 0.
import { addMin, sumLanes, VECTOR } from './lanes';

const ROW: usize = 16;
const SUMS = memory.data(16 * 8);
const MINIMA = memory.data(64 * 4);

function lengthAt(segment: usize): usize {
  return <usize>load<f64>(segment);
}

export function blockL1(table: usize, a: usize, b: usize): f64 {
  let distance: f64 = 0;
  for (; lengthAt(table) > 0; table += ROW) {
    let sumA = i16x8.splat(0);
    let sumB = sumA;
    let shared = sumA;
    for (const end = a + lengthAt(table); a < end; a += VECTOR, b += VECTOR) {
      const x = v128.load(a);
      const y = v128.load(b);
      sumA = i16x8.add(sumA, x);
      sumB = i16x8.add(sumB, y);
      shared = addMin(shared, x, y);
    }
    const l1 = sumLanes(i16x8.sub(sumA, shared)) + sumLanes(i16x8.sub(sumB, shared));
    distance += load<f64>(table, 8) * <f64>l1;
  }
  return distance;
}

/** The sums of the lanes of four vectors, as four 32-bit lanes. */
function sumFour(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i16x8.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i16x8.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  const all = i16x8.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
  return i32x4.extadd_pairwise_i16x8_u(all);
}

/** The sums of one segment of four fragments. */
function sumFragments(at: usize, bytes: usize, stride: usize): v128 {
  let s0 = i16x8.splat(0);
  let s1 = s0,
    s2 = s0,
    s3 = s0;
  for (const end = at + bytes; at < end; at += VECTOR) {
    s0 = i16x8.add(s0, v128.load(at));
    s1 = i16x8.add(s1, v128.load(at + stride));
    s2 = i16x8.add(s2, v128.load(at + 2 * stride));
    s3 = i16x8.add(s3, v128.load(at + 3 * stride));
  }
  return sumFour(s0, s1, s2, s3);
}

/** sum(min) for two fragments of `a` against four of `b`: as many totals as the registers hold. */
function minimaTile(a: usize, b: usize, bytes: usize, stride: usize, out: usize): void {
  let s0 = i16x8.splat(0);
  let s1 = s0,
    s2 = s0,
    s3 = s0,
    t0 = s0,
    t1 = s0,
    t2 = s0,
    t3 = s0;
  for (const end = a + bytes; a < end; a += VECTOR, b += VECTOR) {
    const s = v128.load(a);
    const t = v128.load(a + stride);
    let column = v128.load(b);
    s0 = addMin(s0, s, column);
    t0 = addMin(t0, t, column);
    column = v128.load(b + stride);
    s1 = addMin(s1, s, column);
    t1 = addMin(t1, t, column);
    column = v128.load(b + 2 * stride);
    s2 = addMin(s2, s, column);
    t2 = addMin(t2, t, column);
    column = v128.load(b + 3 * stride);
    s3 = addMin(s3, s, column);
    t3 = addMin(t3, t, column);
  }
  v128.store(out, sumFour(s0, s1, s2, s3));
  v128.store(out, sumFour(t0, t1, t2, t3), 32);
}

function addWeighted(at: usize, kept: v128, weight: v128, l1: v128): void {
  v128.store(at, f64x2.add(v128.and(v128.load(at), kept), f64x2.mul(weight, f64x2.convert_low_i32x4_s(l1))));
}

/** Writes `blockL1` of each fragment of `a` (rows) against each of `b` (columns), as 64 f64. */
export function costMatrix(table: usize, a: usize, b: usize, stride: usize, costs: usize): void {
  // The first segment overwrites the costs.
  let kept = i64x2.splat(0);
  for (; lengthAt(table) > 0; table += ROW) {
    const bytes = lengthAt(table);
    for (let i: usize = 0; i < 8; i += 4) {
      v128.store(SUMS + 4 * i, sumFragments(a + i * stride, bytes, stride));
      v128.store(SUMS + 4 * i, sumFragments(b + i * stride, bytes, stride), 32);
    }
    for (let row: usize = 0; row < 8; row += 2) {
      minimaTile(a + row * stride, b, bytes, stride, MINIMA + 32 * row);
      minimaTile(a + row * stride, b + 4 * stride, bytes, stride, MINIMA + 32 * row + 16);
    }
    const weight = v128.load64_splat(table, 8);
    for (let four: usize = 0; four < 16; four++) {
      const sums = i32x4.add(
        v128.load32_splat(SUMS + 4 * (four >> 1)),
        v128.load(SUMS + VECTOR * (four & 1), 32),
      );
      const l1 = i32x4.sub(sums, i32x4.shl(v128.load(MINIMA + VECTOR * four), 1));
      addWeighted(costs + 32 * four, kept, weight, l1);
      addWeighted(costs + 32 * four + VECTOR, kept, weight, v128.shuffle<i64>(l1, l1, 1, 0));
    }
    kept = i64x2.splat(-1);
    a += bytes;
    b += bytes;
  }
}
