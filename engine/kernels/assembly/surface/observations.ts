// Observations of the density paper's features (Akgul, Sankur, Schmitt and Yemez, 2006, sections 2 and 3.1).
// Each is five floats: a point in the unit ball, a magnitude and the area that it stands for.
import { add, cross, dot, length, mul, splat, sub, TRIANGLE } from './vectors';

// In the order of the wrapper's lists.
const RADIAL = 0;
const TANGENT = 1;
const ALIGNMENT = 3;
const SIMPSON = 0;
const BARYCENTRE = 1;

const OBSERVATION: usize = 20;
/** The most cells along each side of half a triangle. */
const MOST_CELLS: f32 = 48;
/** Two halves, each with two normals. */
const MOST_PER_TRIANGLE = 4 * <i32>(MOST_CELLS * MOST_CELLS);
/** A tangent plane within this distance of the centre shares its weight between its two normals. */
const THROUGH_CENTRE: f32 = 0.02;

let next: usize = 0;
let written: i32 = 0;

function featureAt(feature: i32, point: v128, normal: v128): v128 {
  if (feature == TANGENT) return f32x4.replace_lane(normal, 3, abs(dot(point, normal)));
  const radius = length(point);
  const direction = mul(point, splat(1 / (radius + 1e-12)));
  if (feature == ALIGNMENT) return f32x4.replace_lane(direction, 3, abs(dot(direction, normal)));
  return f32x4.replace_lane(feature == RADIAL ? direction : cross(direction, normal), 3, radius);
}

function write(value: v128, weight: f32): void {
  v128.store(next, value);
  store<f32>(next, weight, 16);
  next += OBSERVATION;
}

/** The nine-point average of the paper's equation 3. */
function simpson(feature: i32, a: v128, b: v128, c: v128, normal: v128): v128 {
  let sum = splat(0);
  for (let pivot = 0; pivot < 3; pivot++) {
    const middle = mul(add(b, c), splat(0.5));
    const inner = add(
      featureAt(feature, middle, normal),
      featureAt(feature, mul(add(a, middle), splat(0.5)), normal),
    );
    sum = add(sum, add(featureAt(feature, a, normal), mul(inner, splat(4))));
    const first = a;
    a = b;
    b = c;
    c = first;
  }
  return mul(sum, splat(1.0 / 27));
}

/** Cuts the right triangle (tip, tip + along, tip + along + up) into cells, and observes at their centroids. */
function coverHalf(
  feature: i32,
  tip: v128,
  along: v128,
  up: v128,
  normal: v128,
  weight: f32,
  perUnit: f32,
): void {
  const rows = min(floor(length(along) * perUnit) + 1, MOST_CELLS);
  const widest = length(up) * perUnit;
  const step: f32 = 1 / rows;
  for (let row: f32 = 0.5; row < rows; row++) {
    const share = (row + <f32>1 / (row * 12)) * step;
    const cells = min(floor(widest * share) + 1, MOST_CELLS);
    const cellWeight = (weight * row * step * step * 2) / cells;
    const base = add(tip, mul(along, splat(share)));
    const stride = mul(up, splat(share / cells));
    for (let cell: f32 = 0.5; cell < cells; cell++) {
      write(featureAt(feature, add(base, mul(stride, splat(cell))), normal), cellWeight);
    }
  }
}

/** Covers a triangle whose longest side is ab. Splitting it under c keeps the cells of a sliver few. */
function cover(feature: i32, a: v128, b: v128, c: v128, normal: v128, weight: f32, perUnit: f32): void {
  const ab = sub(b, a);
  const share = min<f32>(max<f32>(dot(sub(c, a), ab) / dot(ab, ab), 0), 1);
  const foot = add(a, mul(ab, splat(share)));
  coverHalf(feature, a, sub(foot, a), sub(c, foot), normal, weight * share, perUnit);
  coverHalf(feature, b, sub(foot, b), sub(c, foot), normal, weight * (1 - share), perUnit);
}

function observeTriangle(
  t: usize,
  feature: i32,
  sampling: i32,
  spacing: f32,
  normal: v128,
  weight: f32,
): void {
  const a = v128.load(t);
  const b = v128.load(t, 16);
  const c = v128.load(t, 32);
  if (sampling == SIMPSON) return write(simpson(feature, a, b, c, normal), weight);
  const ab = dot(sub(b, a), sub(b, a));
  const bc = dot(sub(c, b), sub(c, b));
  const ca = dot(sub(a, c), sub(a, c));
  const small = spacing * spacing * 2;
  // The tangent plane is the same all over a triangle.
  if (sampling == BARYCENTRE || feature == TANGENT || (ab < small && bc < small && ca < small)) {
    write(featureAt(feature, mul(add(add(a, b), c), splat(1.0 / 3)), normal), weight);
  } else if (ab >= bc && ab >= ca) cover(feature, a, b, c, normal, weight, 1 / spacing);
  else if (bc >= ca) cover(feature, b, c, a, normal, weight, 1 / spacing);
  else cover(feature, c, a, b, normal, weight, 1 / spacing);
}

/** Observes triangles until `capacity` observations might not be enough, and returns how many it took. */
export function observe(
  triangles: usize,
  count: i32,
  feature: i32,
  sampling: i32,
  spacing: f32,
  out: usize,
  capacity: i32,
): i32 {
  const full = out + OBSERVATION * (capacity - MOST_PER_TRIANGLE);
  next = out;
  let taken = 0;
  for (let t = triangles; taken < count && next <= full; taken++, t += TRIANGLE) {
    const a = v128.load(t);
    const product = cross(sub(v128.load(t, 16), a), sub(v128.load(t, 32), a));
    const area = length(product) / 2;
    if (area == 0) continue;
    const normal = mul(product, splat(0.5 / area));
    const outward: f32 =
      feature == RADIAL || feature == ALIGNMENT
        ? 1
        : min<f32>(max<f32>(0.5 + dot(a, normal) / (2 * THROUGH_CENTRE), 0), 1);
    if (outward > 0) observeTriangle(t, feature, sampling, spacing, normal, area * outward);
    if (outward < 1) observeTriangle(t, feature, sampling, spacing, f32x4.neg(normal), area * (1 - outward));
  }
  written = <i32>((next - out) / OBSERVATION);
  return taken;
}

export function observationsWritten(): i32 {
  return written;
}
