import {
  add,
  addTo,
  cross,
  div,
  least,
  length,
  most,
  mul,
  splat,
  sub,
  TRIANGLE,
  xOf,
  yOf,
  zOf,
} from './vectors';

function areaOf(triangle: usize): f32 {
  const a = v128.load(triangle);
  return length(cross(sub(v128.load(triangle, 16), a), sub(v128.load(triangle, 32), a))) / 2;
}

export function integrateArea(triangles: usize, count: i32): f64 {
  let sum = 0.0;
  for (let t = triangles; count > 0; count--, t += TRIANGLE) sum += areaOf(t);
  return sum;
}

function xy(corner: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(corner));
}

function yz(corner: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(corner, 4));
}

function zx(corner: usize): v128 {
  return f64x2(load<f32>(corner, 8), load<f32>(corner));
}

/**
 * Integrates over the surface, in doubles, since a thin rod's small eigenvalues would drown in floats.
 * Writes the integrals of x, y, z, x, xx, yy, zz, xx, xy, yz, zx, xy and 1.
 */
export function integrateMoments(triangles: usize, count: i32, out: usize): void {
  memory.fill(out, 0, 104);
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const area = <f64>areaOf(t);
    addMoments(out, area, xy(t), xy(t + 16), xy(t + 32), yz(t), yz(t + 16), yz(t + 32));
    addMoments(out + 16, area, zx(t), zx(t + 16), zx(t + 32), xy(t), xy(t + 16), xy(t + 32));
    store<f64>(out, load<f64>(out, 96) + area, 96);
  }
}

/** The integral of uv over a triangle is area x (sum(u) sum(v) + sum(uv)) / 12, summed over its corners. */
function addMoments(out: usize, area: f64, ua: v128, ub: v128, uc: v128, va: v128, vb: v128, vc: v128): void {
  const u = f64x2.add(f64x2.add(ua, ub), uc);
  const v = f64x2.add(f64x2.add(va, vb), vc);
  const uu = f64x2.add(
    f64x2.add(f64x2.mul(u, u), f64x2.mul(ua, ua)),
    f64x2.add(f64x2.mul(ub, ub), f64x2.mul(uc, uc)),
  );
  const uv = f64x2.add(
    f64x2.add(f64x2.mul(u, v), f64x2.mul(ua, va)),
    f64x2.add(f64x2.mul(ub, vb), f64x2.mul(uc, vc)),
  );
  const twelfth = f64x2.splat(area * (1.0 / 12));
  v128.store(out, f64x2.add(v128.load(out), f64x2.mul(u, f64x2.splat(area * (1.0 / 3)))));
  v128.store(out, f64x2.add(v128.load(out, 32), f64x2.mul(uu, twelfth)), 32);
  v128.store(out, f64x2.add(v128.load(out, 64), f64x2.mul(uv, twelfth)), 64);
}

/**
 * Writes the integrals of x|x|, y|y| and z|z|, exactly. Where one corner p lies across zero from the
 * others q and r, x squared integrates to area x p^4 / (6 (p - q) (p - r)) on its side.
 */
export function integrateSkew(triangles: usize, count: i32, out: usize): void {
  v128.store(out, splat(0));
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const a = v128.load(t);
    const b = v128.load(t, 16);
    const c = v128.load(t, 32);
    // Mirror each axis so that the middle corner is positive, which leaves at most one negative.
    const sign = v128.and(most(least(a, b), least(most(a, b), c)), splat(-0.0));
    const u = v128.xor(a, sign);
    const v = v128.xor(b, sign);
    const w = v128.xor(c, sign);
    const p = least(least(u, v), w);
    const q = most(least(u, v), least(most(u, v), w));
    const r = most(most(u, v), w);
    const whole = add(add(mul(u, add(u, v)), mul(v, add(v, w))), mul(w, add(w, u)));
    const across = least(p, splat(0));
    const square = mul(across, across);
    const tip = mul(square, div(square, most(mul(sub(p, q), sub(p, r)), splat(1e-20))));
    const sixthOfArea = splat(areaOf(t) / 6);
    addTo(out, v128.xor(mul(sub(whole, add(tip, tip)), sixthOfArea), sign));
  }
}

/**
 * Maps each corner to `out`, which may be the same place. `frame` holds the new origin, then the images of the three unit vectors.
 * Writes the lowest and the highest corner of the new bounding box.
 */
export function transform(triangles: usize, count: i32, frame: usize, out: usize, bounds: usize): void {
  const origin = v128.load(frame);
  const x = v128.load(frame, 16);
  const y = v128.load(frame, 32);
  const z = v128.load(frame, 48);
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let at = triangles, corners = 3 * count; corners > 0; corners--, at += 16, out += 16) {
    const p = sub(v128.load(at), origin);
    const moved = add(add(mul(x, splat(xOf(p))), mul(y, splat(yOf(p)))), mul(z, splat(zOf(p))));
    v128.store(out, moved);
    low = least(low, moved);
    high = most(high, moved);
  }
  v128.store(bounds, low);
  v128.store(bounds, high, 16);
}
