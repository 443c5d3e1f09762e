// Short names for arithmetic on four floats. They are all inlined.
export const TRIANGLE: usize = 48;

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** The pseudo-minimum is one instruction, where the true one takes eight to handle NaN. */
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function xOf(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}

export function yOf(v: v128): f32 {
  return f32x4.extract_lane(v, 1);
}

export function zOf(v: v128): f32 {
  return f32x4.extract_lane(v, 2);
}

export function yzx(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
}

export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

export function dot(a: v128, b: v128): f32 {
  const product = mul(a, b);
  return xOf(product) + yOf(product) + zOf(product);
}

export function length(v: v128): f32 {
  return sqrt(dot(v, v));
}

/** Adding 1.5 x 2^23 leaves the nearest integer in the low bits, far quicker than a saturating conversion. */
export function nearestIntegers(v: v128): v128 {
  const offset = splat(12582912);
  return i32x4.sub(add(v, offset), offset);
}

export function addTo(address: usize, v: v128): void {
  v128.store(address, add(v128.load(address), v));
}
