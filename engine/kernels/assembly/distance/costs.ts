// The 8 x 8 matrix of `blockL1` between the fragments of a query and those of another shape.
//
// The query is woven first. For each segment and each four of its fragments, that gives their four sums, and then
// their vectors in turn, with zeros up to an even count. So the inner loop reads it at fixed offsets.
import { lengthAt, ROW } from './blocks';
import { addMin, VECTOR } from './lanes';

const SUMS = memory.data(8 * 4, 16);
const MINIMA = memory.data(2 * 16, 16);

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

/** Takes at most 8 (stride + 20 bytes a segment). */
export function weaveQuery(table: usize, query: usize, stride: usize, woven: usize): void {
  for (; lengthAt(table) > 0; query += lengthAt(table), table += ROW) {
    const bytes = lengthAt(table);
    for (let four = query; four < query + 8 * stride; four += 4 * stride) {
      v128.store(woven, sumFragments(four, bytes, stride));
      woven += VECTOR;
      for (let at = four; at < four + bytes; at += VECTOR, woven += 4 * VECTOR) {
        v128.store(woven, v128.load(at));
        v128.store(woven, v128.load(at + stride), 16);
        v128.store(woven, v128.load(at + 2 * stride), 32);
        v128.store(woven, v128.load(at + 3 * stride), 48);
      }
      // The zeros were never overwritten.
      woven += 4 * (bytes & VECTOR);
    }
  }
}

/** sum(min) for four woven fragments against two others: as many totals as the registers hold. */
function minimaTile(woven: usize, b: usize, c: usize, bytes: usize): void {
  let s0 = i16x8.splat(0);
  let s1 = s0,
    s2 = s0,
    s3 = s0,
    t0 = s0,
    t1 = s0,
    t2 = s0,
    t3 = s0;
  const end = b + bytes;
  do {
    let s = v128.load(b, 0);
    let t = v128.load(c, 0);
    let a = v128.load(woven, 0);
    s0 = addMin(s0, s, a);
    t0 = addMin(t0, t, a);
    a = v128.load(woven, 16);
    s1 = addMin(s1, s, a);
    t1 = addMin(t1, t, a);
    a = v128.load(woven, 32);
    s2 = addMin(s2, s, a);
    t2 = addMin(t2, t, a);
    a = v128.load(woven, 48);
    s3 = addMin(s3, s, a);
    t3 = addMin(t3, t, a);
    s = v128.load(b, 16);
    t = v128.load(c, 16);
    a = v128.load(woven, 64);
    s0 = addMin(s0, s, a);
    t0 = addMin(t0, t, a);
    a = v128.load(woven, 80);
    s1 = addMin(s1, s, a);
    t1 = addMin(t1, t, a);
    a = v128.load(woven, 96);
    s2 = addMin(s2, s, a);
    t2 = addMin(t2, t, a);
    a = v128.load(woven, 112);
    s3 = addMin(s3, s, a);
    t3 = addMin(t3, t, a);
    woven += 8 * VECTOR;
    b += 2 * VECTOR;
    c += 2 * VECTOR;
  } while (b < end);
  v128.store(MINIMA, sumFour(s0, s1, s2, s3));
  v128.store(MINIMA, sumFour(t0, t1, t2, t3), 16);
}

/** Adds weighted L1s to four costs, of which `kept` masks what they held. */
function addCosts(at: usize, kept: v128, weight: v128, sums: v128, minima: v128): void {
  const l1 = i32x4.sub(sums, i32x4.shl(minima, 1));
  const low = f64x2.mul(weight, f64x2.convert_low_i32x4_s(l1));
  const high = f64x2.mul(weight, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(l1, l1, 1, 0)));
  v128.store(at, f64x2.add(v128.and(v128.load(at), kept), low));
  v128.store(at, f64x2.add(v128.and(v128.load(at, 16), kept), high), 16);
}

/** Writes 64 f64, with a row for each fragment of `other`. It may read 16 bytes past them. */
export function costMatrix(table: usize, woven: usize, other: usize, stride: usize, costs: usize): void {
  for (let kept = i64x2.splat(0); lengthAt(table) > 0; other += lengthAt(table), table += ROW) {
    const bytes = lengthAt(table);
    const weight = v128.load64_splat(table, 8);
    v128.store(SUMS, sumFragments(other, bytes, stride));
    v128.store(SUMS, sumFragments(other + 4 * stride, bytes, stride), 16);
    for (let half = costs; half < costs + 64; half += 32, woven += VECTOR + 4 * (bytes + (bytes & VECTOR))) {
      for (let row: usize = 0; row < 8; row++) {
        if (row % 2 == 0) minimaTile(woven + VECTOR, other + row * stride, other + (row + 1) * stride, bytes);
        const sums = i32x4.add(v128.load(woven), v128.load32_splat(SUMS + 4 * row));
        addCosts(half + 64 * row, kept, weight, sums, v128.load(MINIMA + VECTOR * (row % 2)));
      }
    }
    kept = i64x2.splat(-1);
  }
}

export function transposeCosts(costs: usize): void {
  for (let row: usize = 0; row < 8; row += 2) {
    for (let column = row; column < 8; column += 2) {
      const above = costs + 64 * row + 8 * column;
      const below = costs + 64 * column + 8 * row;
      const a = v128.load(above);
      const b = v128.load(above, 64);
      const c = v128.load(below);
      const d = v128.load(below, 64);
      v128.store(above, v128.shuffle<i64>(c, d, 0, 2));
      v128.store(above, v128.shuffle<i64>(c, d, 1, 3), 64);
      v128.store(below, v128.shuffle<i64>(a, b, 0, 2));
      v128.store(below, v128.shuffle<i64>(a, b, 1, 3), 64);
    }
  }
}
