// Turns a signature into the short codes that the filter holds, and has the matrix steps that fit them.
import { sumFloats, VECTOR } from './distance/lanes';

export { multiply } from './surface/matrix';

/** Runs a sorting network on whole vectors. `steps` holds two u32 offsets from `at` for each exchange. */
export function sortVectors(at: usize, steps: usize, count: usize): void {
  for (const end = steps + 8 * count; steps < end; steps += 8) {
    const low = at + load<u32>(steps);
    const high = at + load<u32>(steps, 4);
    const a = v128.load(low);
    const b = v128.load(high);
    v128.store(low, i16x8.min_u(a, b));
    v128.store(high, i16x8.max_u(a, b));
  }
}

function rootsOfFour(words: usize, weights: usize): v128 {
  const bits = f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_u(words)), v128.load(weights));
  // A float's bits are a linear function of its logarithm, to within 6%.
  const root = i32x4.add(i32x4.sub(bits, i32x4.shr_u(bits, 2)), i32x4.splat(0x3f800000 >> 2));
  // Adding 2^23 leaves the rounded value in the low bits, which is far cheaper than a saturating conversion.
  return v128.and(f32x4.add(root, f32x4.splat(8388608)), i32x4.splat(0xffff));
}

/** out[i] is about (words[i] * weights[i]) ^ 3/4, from u16 and f32 to i16. `count` is a multiple of 8. */
export function roots(words: usize, weights: usize, count: usize, out: usize): void {
  for (const end = words + 2 * count; words < end; words += VECTOR, weights += 2 * VECTOR, out += VECTOR) {
    v128.store(
      out,
      i16x8.narrow_i32x4_s(rootsOfFour(words, weights), rootsOfFour(words + 8, weights + VECTOR)),
    );
  }
}

/**
 * Adds each word times its f64 factor to the f64 sum that its u16 group names, and writes the `size` sums as bytes,
 * rounded down and clamped. The sums begin as `starts`.
 */
export function sumGroups(
  words: usize,
  count: usize,
  factors: usize,
  groups: usize,
  starts: usize,
  sums: usize,
  size: usize,
  out: usize,
): void {
  memory.copy(sums, starts, 8 * size);
  for (let i: usize = 0; i < count; i++) {
    const sum = sums + 8 * <usize>load<u16>(groups + 2 * i);
    store<f64>(sum, load<f64>(sum) + load<f64>(factors + 8 * i) * <f64>(<i32>load<u16>(words + 2 * i)));
  }
  for (const end = out + size; out < end; out += 2, sums += VECTOR) {
    const clamped = f64x2.pmin(f64x2.pmax(f64x2.floor(v128.load(sums)), f64x2.splat(0)), f64x2.splat(255));
    // As in `rootsOfFour`, with 2^52.
    const bits = f64x2.add(clamped, f64x2.splat(4503599627370496));
    v128.store8_lane(out, bits, 0);
    v128.store8_lane(out + 1, bits, 8);
  }
}

function addDots(total: v128, first: v128, second: v128, low: v128, high: v128): v128 {
  return i32x4.add(total, i32x4.add(i32x4.dot_i16x8_s(first, low), i32x4.dot_i16x8_s(second, high)));
}

/**
 * The i32 products of `length` i16 values with `count` basis vectors, a multiple of 16. For each 16 vectors
 * and each pair of values, `basis` holds the 16 pairs that multiply it, so it is read once, in order.
 */
export function project(values: usize, length: usize, basis: usize, count: usize, out: usize): void {
  for (const last = out + 4 * count; out < last; out += 64) {
    let s0 = i32x4.splat(0);
    let s1 = s0,
      s2 = s0,
      s3 = s0;
    for (let at = values, end = values + 2 * length; at < end; at += 8, basis += 128) {
      const first = v128.load32_splat(at);
      const second = v128.load32_splat(at, 4);
      s0 = addDots(s0, first, second, v128.load(basis, 0), v128.load(basis, 64));
      s1 = addDots(s1, first, second, v128.load(basis, 16), v128.load(basis, 80));
      s2 = addDots(s2, first, second, v128.load(basis, 32), v128.load(basis, 96));
      s3 = addDots(s3, first, second, v128.load(basis, 48), v128.load(basis, 112));
    }
    v128.store(out, s0);
    v128.store(out, s1, 16);
    v128.store(out, s2, 32);
    v128.store(out, s3, 48);
  }
}

function dot(a: usize, b: usize, bytes: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < bytes; at += 2 * VECTOR) {
    low = f32x4.add(low, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    high = f32x4.add(high, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  return sumFloats(f32x4.add(low, high));
}

/** target = keep * target + take * values */
function mix(target: usize, keep: f32, values: usize, take: f32, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const kept = f32x4.mul(f32x4.splat(keep), v128.load(target + at));
    v128.store(target + at, f32x4.add(kept, f32x4.mul(f32x4.splat(take), v128.load(values + at))));
  }
}

/** Gram-Schmidt on rows of f32, a multiple of 8 long. A row that depends on those above it becomes zero. */
export function orthonormalise(matrix: usize, rows: usize, columns: usize): void {
  const bytes = 4 * columns;
  for (let i: usize = 0; i < rows; i++) {
    const row = matrix + i * bytes;
    const before = dot(row, row, bytes);
    for (let above = matrix; above < row; above += bytes) mix(row, 1, above, -dot(row, above, bytes), bytes);
    const after = dot(row, row, bytes);
    mix(row, after > 1e-10 * before ? 1 / sqrt(after) : 0, row, 0, bytes);
  }
}
