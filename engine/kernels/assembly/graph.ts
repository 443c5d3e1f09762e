// asc: --enable threads --sharedMemory --maximumMemory 65536
//
// Finds candidates among the rows of a graph, and estimates their distances. Threads share the memory, so this
// module has no static data: all that it writes lies in the room that is attached to one instance.
import { sketchLocal, summaryPairs } from './graph/fragments';
import { leastOf, pop, push } from './graph/heap';
import { kthOf, rank } from './graph/least';
import { SUMMARY, summaryL1 } from './graph/summary';

export { setReach } from './graph/reach';
export { attachSummary, prepareSummary } from './graph/summary';
export { attachNodes, attachWalk, touched, walk } from './graph/walk';

const SKETCH: usize = 128;
/** The sketches' estimate that rounding alone can give. */
const SKETCH_ROUNDING: f32 = 2;
/** How many rows are fetched together. They fit in the first cache. */
const FETCHED: usize = 32;

let sketches: usize, summaries: usize, fragmentSummaries: usize, slots: usize;
let querySketch: usize, globals: usize, locals: usize, estimates: usize, heap: usize, room: usize;
/** As `touched`. */
export let touchedRows: u32 = 0;

export function attachRows(sketchesAt: usize, summariesAt: usize, fragmentsAt: usize, slotsAt: usize): void {
  sketches = sketchesAt;
  summaries = summariesAt;
  fragmentSummaries = fragmentsAt;
  slots = slotsAt;
}

export function attachEstimates(
  queryAt: usize,
  globalsAt: usize,
  localsAt: usize,
  estimatesAt: usize,
  heapAt: usize,
  roomAt: usize,
): void {
  querySketch = queryAt;
  globals = globalsAt;
  locals = localsAt;
  estimates = estimatesAt;
  heap = heapAt;
  room = roomAt;
}

function touchRows(rows: usize, count: usize): void {
  let sink: u32 = 0;
  for (let i: usize = 0; i < count; i++) {
    const row = <usize>load<u32>(rows + 4 * i);
    const summary = summaries + row * SUMMARY;
    sink +=
      load<u32>(slots + 4 * row) +
      load<u32>(sketches + row * SKETCH) +
      load<u32>(sketches + row * SKETCH, 64);
    sink += load<u32>(summary) + load<u32>(summary, 64) + load<u32>(summary, 128);
    sink += load<u32>(summary, 192) + load<u32>(summary, 256) + load<u32>(summary, 320);
  }
  touchedRows = sink;
}

/**
 * Writes `summaryL1` (u32, at least `floor`) and `sketchLocal` (f32) for each of `count` listed rows, whose estimate is the first plus
 * `slope` times the second. Then it lists those of at most `most` times the k-th estimate in rising order, writes
 * their estimates, and gives their number. The `summaryL1` of the others may be cut short.
 */
export function estimate(
  rows: usize,
  count: usize,
  parts: i32,
  floor: u32,
  slope: f32,
  k: usize,
  most: f32,
): usize {
  memory.fill(estimates, 0xff, 4 * k);
  let waiting: usize = 0;
  let limit = u32.MAX_VALUE;
  for (let i: usize = 0; i < count; i++) {
    if (i % FETCHED == 0) touchRows(rows + 4 * i, min(FETCHED, count - i));
    const row = load<u32>(rows + 4 * i);
    const local = max(SKETCH_ROUNDING, sketchLocal(querySketch, sketches + row * SKETCH, parts, room));
    const weighed = <u32>(slope * local);
    const global = max(floor, measure(row, limit - min(limit, weighed)));
    store<u32>(globals + 4 * i, global);
    store<f32>(locals + 4 * i, local);
    const sum = global + weighed;
    if (sum >= limit) continue;
    push(heap, ++waiting, ((<u64>sum) << 32) | row);
    if (sum >= kthOf(estimates, k)) continue;
    rank(estimates, k, sum);
    limit = <u32>(<f64>most * (<f64>kthOf(estimates, k) + 1));
  }
  let ranked: usize = 0;
  for (; waiting > 0 && leastOf(heap) < limit; ranked++) {
    store<u32>(estimates + 4 * ranked, leastOf(heap));
    store<u32>(rows + 4 * ranked, <u32>pop(heap, waiting--));
  }
  return ranked;
}

export function measure(row: usize, limit: u32): u32 {
  return summaryL1(summaries + row * SUMMARY, limit);
}

export function leastPairs(query: usize, row: usize, parts: i32): u32 {
  return summaryPairs(query, fragmentSummaries + row * SKETCH, parts, room);
}

/** Writes a quick lower bound of `summaryL1` for the first `count` rows. */
export function boundAll(count: usize): void {
  for (let row: usize = 0; row < count; row++) store<u32>(globals + 4 * row, measure(row, 0));
}
