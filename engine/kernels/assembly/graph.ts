// asc: --enable threads --sharedMemory --maximumMemory 65536
//
// Walks an HNSW graph (Malkov and Yashunin 2018) over 8-bit keys. Threads share the memory, so this module
// has no static data: all that it writes lies in the room that `attach` gives to one instance.
//
// The walk has no fixed beam. After n nodes, it stops at the first whose key lies farther than
// 1 + reach * sqrt(k / n) times the k-th nearest. So it widens by itself where many nodes are about equally near,
// but less and less, since each of a crowd is less likely to be a true neighbour.
import { pop, push } from './graph/heap';
import { sketchLocal } from './graph/sketch';
import { SUMMARY, summaryBound } from './graph/summary';

const KEY: usize = 128;
const SKETCH: usize = 128;
const LINKS: usize = 32;
const NONE: u32 = 0xffffffff;
/** The squared L2 that rounding alone puts between two keys: 1/6 a value, doubled for safety. */
const ROUNDING: f64 = 43;

let keys: usize, sketches: usize, summaries: usize, twins: usize, nodes: usize;
let query: usize, open: usize, seen: usize, heap: usize, best: usize, fresh: usize;
/** Takes the loads that only bring memory into the cache, so that the compiler keeps them. */
export let touched: u32 = 0;

export function attachGraph(
  keysAt: usize,
  sketchesAt: usize,
  summariesAt: usize,
  twinsAt: usize,
  nodeCount: usize,
): void {
  keys = keysAt;
  sketches = sketchesAt;
  summaries = summariesAt;
  twins = twinsAt;
  nodes = nodeCount;
}

export function attachRoom(
  queryAt: usize,
  openAt: usize,
  seenAt: usize,
  heapAt: usize,
  bestAt: usize,
  freshAt: usize,
): void {
  query = queryAt;
  open = openAt;
  seen = seenAt;
  heap = heapAt;
  best = bestAt;
  fresh = freshAt;
}

function squares(key: usize, at: usize): v128 {
  const difference = i16x8.sub(v128.load(query + 2 * at), v128.load8x8_s(key + at));
  return i32x4.dot_i16x8_s(difference, difference);
}

function keyDistance(node: usize): u32 {
  const key = keys + node * KEY;
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < KEY; at += 32) {
    const first = i32x4.add(squares(key, at), squares(key, at + 8));
    total = i32x4.add(total, i32x4.add(first, i32x4.add(squares(key, at + 16), squares(key, at + 24))));
  }
  total = i32x4.add(total, v128.shuffle<i32>(total, total, 2, 3, 0, 1));
  return i32x4.extract_lane(total, 0) + i32x4.extract_lane(total, 1);
}

/** Marks a node as seen, and gives 1 if it was not. */
function see(node: usize): usize {
  const bits = <usize>load<u8>(seen + (node >> 3));
  store<u8>(seen + (node >> 3), bits | (1 << (node & 7)));
  return ((bits >> (node & 7)) & 1) ^ 1;
}

/** Lists a node's unseen neighbours in `fresh`, and starts loading all their keys at once. Gives the list's end. */
function gather(links: usize, node: usize): usize {
  let end = fresh;
  for (let at = links + node * LINKS * 4, stop = at + LINKS * 4; at < stop; at += 4) {
    const neighbour = load<u32>(at);
    if (neighbour == NONE) break;
    store<u32>(end, neighbour);
    end += 4 * see(neighbour);
  }
  let sink: u32 = 0;
  for (let at = fresh; at < end; at += 4) {
    const key = keys + load<u32>(at) * KEY;
    sink += load<u32>(key) + load<u32>(key, 64);
  }
  touched = sink;
  return end;
}

function forget(hidden: u32): void {
  memory.fill(seen, 0, (nodes >> 3) + 1);
  if (hidden != NONE) see(hidden);
}

/** Moves greedily down the upper levels. `levels` lists their links' addresses from the top, ending with 0. */
function descend(levels: usize, hidden: u32): usize {
  let node: usize = hidden == 0 ? 1 : 0;
  let least = keyDistance(node);
  for (; load<u32>(levels) != 0; levels += 8) {
    if (node >= <usize>load<u32>(levels, 4)) continue;
    for (let from = nodes; from != node;) {
      from = node;
      for (let at = fresh, end = gather(load<u32>(levels), from); at < end; at += 4) {
        const distance = keyDistance(load<u32>(at));
        node = select<usize>(load<u32>(at), node, distance < least);
        least = min(least, distance);
      }
    }
  }
  return node;
}

function isOpen(node: usize): bool {
  let row = <u32>node;
  while (row != NONE && load<u8>(open + row) == 0) row = load<u32>(twins + 4 * row);
  return row != NONE;
}

/** Keeps the k least distances in `best`, in order. */
function rank(distance: u32, k: usize): void {
  let at = best + 4 * (k - 1);
  for (; at > best && load<u32>(at - 4) > distance; at -= 4) store<u32>(at, load<u32>(at - 4));
  store<u32>(at, distance);
}

function radiusOf(kth: u32, k: usize, passed: usize, reach: f64): u32 {
  const ratio = 1 + reach * sqrt(<f64>k / <f64>max(k, passed));
  return <u32>min<f64>(NONE, ratio * ratio * <f64>kth + ROUNDING);
}

/**
 * Writes the open rows of the nodes that it expands, and gives their number. Gives -1 if it would take more than
 * `budget` expansions, or if fewer than k open nodes can be reached. The walk avoids node `hidden`.
 */
export function walk(
  levels: usize,
  links: usize,
  k: usize,
  reach: f64,
  budget: usize,
  hidden: u32,
  out: usize,
): i32 {
  forget(hidden);
  const entry = descend(levels, hidden);
  forget(hidden);
  see(entry);
  store<u32>(fresh, entry);
  memory.fill(best, 0xff, 4 * k);
  const kth = best + 4 * (k - 1);
  let radius = NONE;
  let waiting: usize = 0;
  let count: usize = 0;
  let passed: usize = 0;
  let found = 0;
  for (let end = fresh + 4; ;) {
    for (let at = fresh; at < end; at += 4) {
      const node = load<u32>(at);
      const distance = keyDistance(node);
      if (distance > radius) continue;
      push(heap, ++waiting, ((<u64>distance) << 32) | node);
      touched = load<u32>(links + node * LINKS * 4);
      if (distance >= load<u32>(kth) || !isOpen(node)) continue;
      rank(distance, k);
      radius = radiusOf(load<u32>(kth), k, passed, reach);
    }
    if (waiting == 0) break;
    const nearest = pop(heap, waiting--);
    if (<u32>(nearest >> 32) > radius) break;
    if (count++ == budget) return -1;
    const before = found;
    for (let row = <u32>nearest; row != NONE; row = load<u32>(twins + 4 * row)) {
      if (load<u8>(open + row) != 0) store<u32>(out + 4 * found++, row);
    }
    if (found > before) radius = radiusOf(load<u32>(kth), k, ++passed, reach);
    end = gather(links, <u32>nearest);
  }
  return load<u32>(kth) == NONE ? -1 : found;
}

// The query's room holds its key and its sketch as i16, and then its summary and the steps.
const QUERY_SKETCH = 2 * KEY;
const QUERY_SUMMARY = 2 * (KEY + SKETCH);

/** Writes `summaryBound` (u32) and `sketchLocal` (f32) for each of `count` listed rows. */
export function estimate(rows: usize, count: usize, parts: i32, bounds: usize, locals: usize): void {
  let sink: u32 = 0;
  for (let i: usize = 0; i < count; i++) {
    const sketch = sketches + load<u32>(rows + 4 * i) * SKETCH;
    const summary = summaries + load<u32>(rows + 4 * i) * SUMMARY;
    sink += load<u32>(sketch) + load<u32>(sketch, 64);
    sink += load<u32>(summary) + load<u32>(summary, 64) + load<u32>(summary, 128) + load<u32>(summary, 192);
  }
  touched = sink;
  for (let i: usize = 0; i < count; i++) {
    const row = <usize>load<u32>(rows + 4 * i);
    store<u32>(bounds + 4 * i, summaryBound(query + QUERY_SUMMARY, summaries + row * SUMMARY));
    store<f32>(locals + 4 * i, sketchLocal(query + QUERY_SKETCH, sketches + row * SKETCH, parts, fresh));
  }
}

/** Writes `summaryBound` for the first `count` rows. */
export function boundAll(count: usize, bounds: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<u32>(bounds + 4 * row, summaryBound(query + QUERY_SUMMARY, summaries + row * SUMMARY));
  }
}
