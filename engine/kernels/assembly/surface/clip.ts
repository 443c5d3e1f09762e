import { add, mul, splat, sub, TRIANGLE } from './vectors';

/** Always taken from the kept end, so that both triangles of an edge get the very same point. */
function crossing(kept: v128, keptHeight: f32, lost: v128, lostHeight: f32): v128 {
  return add(kept, mul(sub(lost, kept), splat(keptHeight / (keptHeight - lostHeight))));
}

function write(out: usize, a: v128, b: v128, c: v128): usize {
  v128.store(out, a);
  v128.store(out, b, 16);
  v128.store(out, c, 32);
  return out + TRIANGLE;
}

/** Clips a triangle whose corner `a` is the only one above the plane, or the only one below it. */
function clipAround(out: usize, a: v128, ha: f32, b: v128, hb: f32, c: v128, hc: f32): usize {
  if (ha > 0) return write(out, a, crossing(a, ha, b, hb), crossing(a, ha, c, hc));
  const nearB = crossing(b, hb, a, ha);
  return write(write(out, nearB, b, c), nearB, c, crossing(c, hc, a, ha));
}

function snap(corner: v128, tolerances: v128): v128 {
  return v128.andnot(corner, f32x4.lt(f32x4.abs(corner), tolerances));
}

function height(address: usize, side: f32, tolerance: f32): f32 {
  const value = load<f32>(address) * side;
  return select<f32>(0, value, abs(value) < tolerance);
}

/**
 * Writes the part of the surface on one `side` (1 or -1) of a coordinate plane, at most two triangles for
 * each, and returns their number. Corners within `tolerance` of the plane are moved into it.
 */
export function clip(triangles: usize, count: i32, axis: i32, side: f32, tolerance: f32, out: usize): i32 {
  const tolerances = v128.and(splat(tolerance), i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(axis)));
  let next = out;
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const at = t + 4 * axis;
    const ha = height(at, side, tolerance);
    const hb = height(at + 16, side, tolerance);
    const hc = height(at + 32, side, tolerance);
    const above = i32(ha > 0) + i32(hb > 0) + i32(hc > 0);
    const below = i32(ha < 0) + i32(hb < 0) + i32(hc < 0);
    const a = snap(v128.load(t), tolerances);
    const b = snap(v128.load(t, 16), tolerances);
    const c = snap(v128.load(t, 32), tolerances);
    if (below == 0) next = write(next, a, b, c);
    else if (above > 0) {
      const lone: f32 = above == 1 ? 1 : -1;
      if (ha * lone > 0) next = clipAround(next, a, ha, b, hb, c, hc);
      else if (hb * lone > 0) next = clipAround(next, b, hb, c, hc, a, ha);
      else next = clipAround(next, c, hc, a, ha, b, hb);
    }
  }
  return <i32>((next - out) / TRIANGLE);
}
