// The Hungarian method (Kuhn 1955) for 8 x 8 costs, in its shortest-augmenting-path form.
//
// Each column has a price, and every matched row holds a column where cost minus price is least. A free row
// enters by the cheapest chain of exchanges, found as in Dijkstra's algorithm on those reduced costs; the
// prices then move so that the rule holds again. When all rows are matched, the matching is the cheapest.

const N: usize = 8;
const FREE: usize = 255;
const PRICE = memory.data(8 * 8);
const REACH = memory.data(8 * 8);
const ROW_OF = memory.data(8);
const CAME_FROM = memory.data(8);

function reduced(costs: usize, row: usize, column: usize): f64 {
  return load<f64>(costs + 8 * (N * row + column)) - load<f64>(PRICE + 8 * column);
}

/** Prices each column at its least cost, and gives it to that row if the row is free. */
function reduceColumns(costs: usize, columnOf: usize): void {
  store<i64>(columnOf, -1);
  store<i64>(ROW_OF, -1);
  for (let column: usize = 0; column < N; column++) {
    let best: usize = 0;
    let least = load<u64>(costs + 8 * column);
    for (let row: usize = 1; row < N; row++) {
      // Costs are never negative, so their bits order as they do, and integers select without a branch.
      const cost = load<u64>(costs + 8 * (N * row + column));
      best = select(row, best, cost < least);
      least = select(cost, least, cost < least);
    }
    store<u64>(PRICE + 8 * column, least);
    if (<usize>load<u8>(columnOf + best) != FREE) continue;
    store<u8>(columnOf + best, column);
    store<u8>(ROW_OF + column, best);
  }
}

function augment(costs: usize, start: usize, columnOf: usize): void {
  for (let column: usize = 0; column < N; column++) store<f64>(REACH + 8 * column, Infinity);
  let open: usize = 0xff;
  let row = start;
  let offset: f64 = 0;
  let nearest: usize = 0;
  let least: f64;
  do {
    least = Infinity;
    for (let rest = open; rest != 0; rest &= rest - 1) {
      const column = ctz(rest);
      const through = offset + reduced(costs, row, column);
      let reach = load<f64>(REACH + 8 * column);
      if (through < reach) {
        reach = through;
        store<f64>(REACH + 8 * column, reach);
        store<u8>(CAME_FROM + column, row);
      }
      if (reach < least) {
        least = reach;
        nearest = column;
      }
    }
    open ^= 1 << nearest;
    row = load<u8>(ROW_OF + nearest);
    if (row != FREE) offset = least - reduced(costs, row, nearest);
  } while (row != FREE);

  for (let closed = open ^ 0xff; closed != 0; closed &= closed - 1) {
    const at = ctz(closed) << 3;
    store<f64>(PRICE + at, load<f64>(PRICE + at) + load<f64>(REACH + at) - least);
  }
  for (let column = nearest; column != FREE;) {
    row = load<u8>(CAME_FROM + column);
    const released = <usize>load<u8>(columnOf + row);
    store<u8>(ROW_OF + column, row);
    store<u8>(columnOf + row, column);
    column = released;
  }
}

/** Writes each row's column, one byte each. `costs` is 64 finite, non-negative f64, row by row. */
export function solveAssignment(costs: usize, columnOf: usize): void {
  reduceColumns(costs, columnOf);
  for (let row: usize = 0; row < N; row++) {
    if (<usize>load<u8>(columnOf + row) == FREE) augment(costs, row, columnOf);
  }
}
