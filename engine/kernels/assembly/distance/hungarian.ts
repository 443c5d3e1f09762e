// The Hungarian method (Kuhn 1955) for 8 x 8 costs, in its shortest-augmenting-path form.
//
// Each column has a price, and every matched row holds a column where cost minus price is least. A free row
// enters by the cheapest chain of exchanges, found as in Dijkstra's algorithm on those reduced costs; the
// prices then move so that the rule holds again. When all rows are matched, the matching is the cheapest.
//
// While values are compared, their lowest six bits hold their column and row. So a minimum tells where it came
// from without a branch, at an error of 1e-14 that is no worse than the rounding of the costs.
import { VECTOR } from './lanes';

const N: usize = 8;
const ROW: usize = 8 * N;
const FREE: usize = 255;
const PRICE = memory.data(8 * 8, 16);
const REACH = memory.data(8 * 8, 16);
const ROW_OF = memory.data(8);
const COLUMN_TAGS = memory.data<u64>([0, 8, 16, 24, 32, 40, 48, 56], 16);
/** For each state of two columns, what a maximum needs in order to hide the closed ones. */
const SHUT = memory.data<f64>(
  [-Infinity, -Infinity, Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity],
  16,
);

function untagged(values: v128): v128 {
  return v128.and(values, i64x2.splat(-64));
}

function shutFor(closed: usize, at: usize): v128 {
  return v128.load(SHUT + VECTOR * ((closed >> (at >> 3)) & 3));
}

/** Prices each column at its least cost, and gives it to that row if the row is free. Gives the free rows as bits. */
function reduceColumns(costs: usize, columnOf: usize): usize {
  for (let at: usize = 0; at < ROW; at += VECTOR) {
    let least = untagged(v128.load(costs + at));
    for (let row: usize = 1; row < N; row++)
      least = f64x2.pmin(least, v128.or(untagged(v128.load(costs + ROW * row + at)), i64x2.splat(row)));
    v128.store(REACH + at, least);
    v128.store(PRICE + at, untagged(least));
  }
  store<i64>(columnOf, -1);
  let free: usize = 0xff;
  for (let column: usize = 0; column < N; column++) {
    const row = (<usize>load<u8>(REACH + 8 * column)) & 7;
    const takes = (free >> row) & 1;
    store<u8>(ROW_OF + column, select(row, FREE, takes));
    store<u8>(columnOf + row, select(column, <usize>load<u8>(columnOf + row), takes));
    free &= ~(1 << row);
  }
  return free;
}

/** Lowers the reach of the two columns at byte `at` by way of a row, and gives it if they are open. */
function relax(rowCosts: usize, offset: v128, rowTag: v128, closed: usize, at: usize): v128 {
  const through = f64x2.add(offset, f64x2.sub(v128.load(rowCosts + at), v128.load(PRICE + at)));
  const tagged = v128.or(untagged(through), v128.or(rowTag, v128.load(COLUMN_TAGS + at)));
  const shut = shutFor(closed, at);
  const reach = f64x2.pmin(v128.load(REACH + at), f64x2.pmax(tagged, shut));
  v128.store(REACH + at, reach);
  return f64x2.pmax(reach, shut);
}

function augment(costs: usize, start: usize, columnOf: usize): void {
  for (let at: usize = 0; at < ROW; at += VECTOR) v128.store(REACH + at, f64x2.splat(Infinity));
  let closed: usize = 0;
  let offset = f64x2.splat(0);
  let least: v128;
  let nearest: usize;
  for (let row = start; ;) {
    const rowCosts = costs + ROW * row;
    const tag = i64x2.splat(row);
    least = f64x2.splat(Infinity);
    for (let at: usize = 0; at < ROW; at += VECTOR)
      least = f64x2.pmin(least, relax(rowCosts, offset, tag, closed, at));
    least = f64x2.pmin(least, v128.shuffle<i64>(least, least, 1, 0));
    nearest = (i32x4.extract_lane(least, 0) >> 3) & 7;
    least = untagged(least);
    closed |= 1 << nearest;
    row = load<u8>(ROW_OF + nearest);
    if (row == FREE) break;
    const reduced = load<f64>(costs + ROW * row + 8 * nearest) - load<f64>(PRICE + 8 * nearest);
    offset = f64x2.sub(least, f64x2.splat(reduced));
  }

  // No open column is nearer than the last that was closed, so their prices stay.
  for (let at: usize = 0; at < ROW; at += VECTOR) {
    const gain = f64x2.sub(f64x2.pmin(untagged(v128.load(REACH + at)), least), least);
    v128.store(PRICE + at, f64x2.add(v128.load(PRICE + at), gain));
  }
  for (let column = nearest; column != FREE;) {
    const row = (<usize>load<u8>(REACH + 8 * column)) & 7;
    const released = <usize>load<u8>(columnOf + row);
    store<u8>(ROW_OF + column, row);
    store<u8>(columnOf + row, column);
    column = released;
  }
}

/** Writes each row's column, one byte each. `costs` is 64 finite, non-negative f64, row by row. */
export function solveAssignment(costs: usize, columnOf: usize): void {
  for (let free = reduceColumns(costs, columnOf); free != 0; free &= free - 1)
    augment(costs, ctz(free), columnOf);
}
