// The least L1 over the 48 signed axis permutations.
//
// A pose reorders the axes (6 ways) and then flips some (8 ways). A flip only swaps whole octants, so the
// query is shuffled once for each order, and the flips are an XOR on the octant's number. Summing the eight
// octants gives values that no flip changes, whose L1 is a lower bound for all eight poses of one order.
// Shapes in their principal axes rarely fit in more than one or two orders, so most are never tried.
//
// A shape here is 8 runs of 16 directions, one for each octant, and a shuffled query has their sum as a ninth.
// `width` is the bytes of one direction, and `weights` has one f64 for each of its lanes.
import { addMin, VECTOR } from './lanes';

const ORDERS: usize = 6;
const OCTANTS: usize = 8;
const FACES: usize = 16;
const BOUNDS = memory.data(6 * 8);
const FLIPPED = memory.data(8 * 8);

function sumOctants(shape: usize, width: usize, out: usize): void {
  const run = FACES * width;
  for (let at = shape; at < shape + run; at += VECTOR) {
    let total = v128.load(at);
    for (let octant: usize = 1; octant < OCTANTS; octant++)
      total = i16x8.add(total, v128.load(at + octant * run));
    v128.store(out + at - shape, total);
  }
}

/** Writes the query in each of the six axis orders. `shuffles` holds 128 bytes for each. */
export function shuffleQuery(query: usize, shuffles: usize, width: usize, out: usize): void {
  for (let order: usize = 0; order < ORDERS; order++, out += 9 * FACES * width) {
    for (let from: usize = 0; from < OCTANTS * FACES; from++) {
      const to = out + <usize>load<u8>(shuffles++) * width;
      for (let at: usize = 0; at < width; at += VECTOR)
        v128.store(to + at, v128.load(query + from * width + at));
    }
    sumOctants(out, width, out + OCTANTS * FACES * width);
  }
}

/** The weighted sum over eight lanes of `sumA + sumB - 2 shared`. */
function weigh(sumA: v128, sumB: v128, shared: v128, weights: usize): f64 {
  const a = i16x8.sub(sumA, shared);
  const b = i16x8.sub(sumB, shared);
  const low = i32x4.add(i32x4.extend_low_i16x8_u(a), i32x4.extend_low_i16x8_u(b));
  const high = i32x4.add(i32x4.extend_high_i16x8_u(a), i32x4.extend_high_i16x8_u(b));
  const total = f64x2.add(weighFour(low, weights), weighFour(high, weights + 32));
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

function weighFour(lanes: v128, weights: usize): v128 {
  const upper = v128.shuffle<i64>(lanes, lanes, 1, 0);
  return f64x2.add(
    f64x2.mul(f64x2.convert_low_i32x4_s(lanes), v128.load(weights)),
    f64x2.mul(f64x2.convert_low_i32x4_s(upper), v128.load(weights, 16)),
  );
}

function sumFaces(run: usize, width: usize): v128 {
  let total = i16x8.splat(0);
  for (let face: usize = 0; face < FACES; face++) total = i16x8.add(total, v128.load(run + face * width));
  return total;
}

function addTo(at: usize, value: f64): void {
  store<f64>(at, load<f64>(at) + value);
}

/** Adds to `BOUNDS` what eight lanes contribute to each order's lower bound. */
function boundOrders(query: usize, b: usize, width: usize, weights: usize): void {
  const run = FACES * width;
  const sumA = sumFaces(query + OCTANTS * run, width);
  const sumB = sumFaces(b, width);
  for (let order: usize = 0; order < ORDERS; order++) {
    const a = query + (9 * order + OCTANTS) * run;
    let shared = i16x8.splat(0);
    for (let at: usize = 0; at < run; at += width)
      shared = addMin(shared, v128.load(a + at), v128.load(b + at));
    addTo(BOUNDS + 8 * order, weigh(sumA, sumB, shared, weights));
  }
}

/** Adds to `FLIPPED` what eight lanes contribute to the L1 under each flip, four flips at a time. */
function tryFlips(query: usize, shape: usize, summed: usize, width: usize, weights: usize): void {
  const run = FACES * width;
  const sumA = sumFaces(query + OCTANTS * run, width);
  const sumB = sumFaces(summed, width);
  for (let flips: usize = 0; flips < OCTANTS; flips += 4) {
    let s0 = i16x8.splat(0);
    let s1 = s0,
      s2 = s0,
      s3 = s0;
    for (let octant: usize = 0; octant < OCTANTS; octant += 2) {
      const near = query + (octant ^ flips) * run;
      const far = query + (octant ^ flips ^ 2) * run;
      const b = shape + octant * run;
      for (let at: usize = 0; at < run; at += width) {
        const even = v128.load(b + at);
        const odd = v128.load(b + run + at);
        let a = v128.load(near + at);
        s0 = addMin(s0, a, even);
        s1 = addMin(s1, a, odd);
        a = v128.load(near + run + at);
        s1 = addMin(s1, a, even);
        s0 = addMin(s0, a, odd);
        a = v128.load(far + at);
        s2 = addMin(s2, a, even);
        s3 = addMin(s3, a, odd);
        a = v128.load(far + run + at);
        s3 = addMin(s3, a, even);
        s2 = addMin(s2, a, odd);
      }
    }
    addTo(FLIPPED + 8 * flips, weigh(sumA, sumB, s0, weights));
    addTo(FLIPPED + 8 * flips + 8, weigh(sumA, sumB, s1, weights));
    addTo(FLIPPED + 8 * flips + 16, weigh(sumA, sumB, s2, weights));
    addTo(FLIPPED + 8 * flips + 24, weigh(sumA, sumB, s3, weights));
  }
}

function leastAt(values: usize, count: usize): usize {
  let least = values;
  for (let at = values + 8; at < values + 8 * count; at += 8)
    least = select(at, least, load<f64>(at) < load<f64>(least));
  return least;
}

/**
 * `base` plus the least L1, or a lower bound of that which exceeds `limit`.
 * `query` comes from `shuffleQuery`, and `summed` is room for one run.
 */
export function anyPoseL1(
  query: usize,
  shape: usize,
  summed: usize,
  width: usize,
  weights: usize,
  base: f64,
  limit: f64,
): f64 {
  sumOctants(shape, width, summed);
  for (let order: usize = 0; order < ORDERS; order++) store<f64>(BOUNDS + 8 * order, 0);
  for (let lane: usize = 0; lane < width; lane += VECTOR) {
    boundOrders(query + lane, summed + lane, width, weights + 4 * lane);
  }
  let best = Infinity;
  while (true) {
    const next = leastAt(BOUNDS, ORDERS);
    const bound = load<f64>(next);
    if (bound >= best) return base + best;
    if (base + bound > limit) return base + bound;
    store<f64>(next, Infinity);
    const ordered = query + ((next - BOUNDS) >> 3) * 9 * FACES * width;
    for (let flips: usize = 0; flips < OCTANTS; flips++) store<f64>(FLIPPED + 8 * flips, 0);
    for (let lane: usize = 0; lane < width; lane += VECTOR) {
      tryFlips(ordered + lane, shape + lane, summed + lane, width, weights + 4 * lane);
    }
    best = min(best, load<f64>(leastAt(FLIPPED, OCTANTS)));
  }
}
