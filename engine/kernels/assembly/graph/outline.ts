// The least L1 between two outlines over the 48 poses, by the method of `distance/any-pose.ts`.
//
// An outline is 8 octants of 4 cells of 8 bytes. A posed query holds, for each of the six axis orders, its outline
// in that order and then the sum of its octants, as 32 u16.
import { sumLanes, VECTOR } from '../distance/lanes';

export const OUTLINE: usize = 256;
const OCTANT: usize = 32;
const CELL: usize = 8;
const ORDERS: usize = 6;
const SUMS: usize = 2 * OCTANT;
const ORDER = OUTLINE + SUMS;

/** Writes the sum of the octants, and gives the sum of all values. */
function sumOctants(outline: usize, out: usize): u32 {
  let total = i16x8.splat(0);
  for (let at = outline; at < outline + OCTANT; at += CELL, out += VECTOR) {
    let sum = i16x8.add(v128.load8x8_u(at), v128.load8x8_u(at, 32));
    sum = i16x8.add(sum, i16x8.add(v128.load8x8_u(at, 64), v128.load8x8_u(at, 96)));
    sum = i16x8.add(sum, i16x8.add(v128.load8x8_u(at, 128), v128.load8x8_u(at, 160)));
    sum = i16x8.add(sum, i16x8.add(v128.load8x8_u(at, 192), v128.load8x8_u(at, 224)));
    v128.store(out, sum);
    total = i16x8.add(total, sum);
  }
  return sumLanes(total);
}

/** Writes a posed query, and gives the sum of its values. `shuffles` has each cell's place in each order. */
export function poseOutline(outline: usize, shuffles: usize, posed: usize): u32 {
  let total: u32 = 0;
  for (const end = posed + ORDERS * ORDER; posed < end; posed += ORDER) {
    for (let from: usize = 0; from < OUTLINE; from += CELL)
      store<u64>(posed + CELL * <usize>load<u8>(shuffles++), load<u64>(outline + from));
    total = sumOctants(posed, posed + OUTLINE);
  }
  return total;
}

function addShared(total: v128, a: v128, b: v128): v128 {
  return i16x8.add(total, i16x8.extadd_pairwise_i8x16_u(i8x16.min_u(a, b)));
}

/** The greatest sum(min) over the eight flips of one order, two flips at a time. */
function mostShared(ordered: usize, outline: usize): u32 {
  let most: u32 = 0;
  for (let flips: usize = 0; flips < OUTLINE; flips += 2 * OCTANT) {
    let same = i16x8.splat(0);
    let swapped = same;
    for (let octant: usize = 0; octant < OUTLINE; octant += 2 * OCTANT) {
      const a = ordered + (octant ^ flips);
      const b = outline + octant;
      let a0 = v128.load(a);
      let a1 = v128.load(a, 32);
      let b0 = v128.load(b);
      let b1 = v128.load(b, 32);
      same = addShared(addShared(same, a0, b0), a1, b1);
      swapped = addShared(addShared(swapped, a0, b1), a1, b0);
      a0 = v128.load(a, 16);
      a1 = v128.load(a, 48);
      b0 = v128.load(b, 16);
      b1 = v128.load(b, 48);
      same = addShared(addShared(same, a0, b0), a1, b1);
      swapped = addShared(addShared(swapped, a0, b1), a1, b0);
    }
    most = max(most, max(sumLanes(same), sumLanes(swapped)));
  }
  return most;
}

/** The least L1, or a lower bound of it that reaches `limit`. `total` is the query's sum; `room` is 96 bytes. */
export function outlineL1(posed: usize, total: u32, outline: usize, limit: u32, room: usize): u32 {
  const both = total + sumOctants(outline, room);
  // Each order's bound has the order in its lowest bits.
  const bounds = room + SUMS;
  let next = u32.MAX_VALUE;
  for (let order: usize = 0; order < ORDERS; order++) {
    const sums = posed + order * ORDER + OUTLINE;
    const shared = i16x8.add(
      i16x8.add(
        i16x8.min_u(v128.load(sums), v128.load(room)),
        i16x8.min_u(v128.load(sums, 16), v128.load(room, 16)),
      ),
      i16x8.add(
        i16x8.min_u(v128.load(sums, 32), v128.load(room, 32)),
        i16x8.min_u(v128.load(sums, 48), v128.load(room, 48)),
      ),
    );
    const bound = ((both - 2 * sumLanes(shared)) << 3) | (<u32>order);
    store<u32>(bounds + 4 * order, bound);
    next = min(next, bound);
  }
  let best = u32.MAX_VALUE >> 3;
  while (next >> 3 < min(best, limit)) {
    best = min(best, both - 2 * mostShared(posed + (next & 7) * ORDER, outline));
    store<u32>(bounds + 4 * (next & 7), u32.MAX_VALUE);
    next = u32.MAX_VALUE;
    for (let order: usize = 0; order < ORDERS; order++) next = min(next, load<u32>(bounds + 4 * order));
  }
  return min(best, next >> 3);
}
