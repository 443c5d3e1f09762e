// Walks an HNSW graph (Malkov and Yashunin 2018) over 8-bit keys. It has no fixed beam: see `reach.ts`.
//
// Nearly all its time is spent waiting for memory, so it asks for as much at once as it can.
import { sumInts } from '../distance/lanes';
import { leastOf, pop, push } from './heap';
import { kthOf, rank } from './least';
import { radiusOf } from './reach';

const KEY: usize = 128;
const NONE: u32 = 0xffffffff;
const LINKS: usize = 32;
/** How many nodes are expanded together. */
const BATCH: usize = 4;

let keys: usize, twins: usize, nodes: usize;
let query: usize, open: usize, seen: usize, heap: usize, expanded: usize, best: usize, fresh: usize;
/** Takes the loads that only bring memory into the cache, so that the compiler keeps them. */
export let touched: u32 = 0;

export function attachNodes(keysAt: usize, twinsAt: usize, nodeCount: usize): void {
  keys = keysAt;
  twins = twinsAt;
  nodes = nodeCount;
}

export function attachWalk(
  queryAt: usize,
  openAt: usize,
  bestAt: usize,
  seenAt: usize,
  heapAt: usize,
  expandedAt: usize,
  freshAt: usize,
): void {
  query = queryAt;
  open = openAt;
  best = bestAt;
  seen = seenAt;
  heap = heapAt;
  expanded = expandedAt;
  fresh = freshAt;
}

function squares(a: v128, b: v128): v128 {
  const difference = i16x8.sub(a, b);
  return i32x4.dot_i16x8_s(difference, difference);
}

function keyDistance(node: usize): u32 {
  let total = i32x4.splat(0);
  for (let a = query, b = keys + node * KEY, end = b + KEY; b != end; a += 64, b += 32) {
    const low = i32x4.add(
      squares(v128.load(a), v128.load8x8_s(b)),
      squares(v128.load(a, 16), v128.load8x8_s(b, 8)),
    );
    const high = i32x4.add(
      squares(v128.load(a, 32), v128.load8x8_s(b, 16)),
      squares(v128.load(a, 48), v128.load8x8_s(b, 24)),
    );
    total = i32x4.add(total, i32x4.add(low, high));
  }
  return sumInts(total);
}

/** Marks a node as seen, and gives 1 if it was not. */
function see(node: usize): usize {
  const bits = <usize>load<u8>(seen + (node >> 3));
  store<u8>(seen + (node >> 3), bits | (1 << (node & 7)));
  return ((bits >> (node & 7)) & 1) ^ 1;
}

/** Forgets that the first `count` nodes were seen, but for the hidden one. */
function forget(count: usize, hidden: u32): void {
  memory.fill(seen, 0, (count >> 3) + 1);
  if (hidden != NONE) see(hidden);
}

/** Adds a node's unseen neighbours to the list that ends at `end`, and gives its new end. */
function gather(links: usize, node: usize, end: usize): usize {
  for (let at = links + node * LINKS * 4, stop = at + LINKS * 4; at < stop; at += 4) {
    const neighbour = load<u32>(at);
    if (neighbour == NONE) break;
    store<u32>(end, neighbour);
    end += 4 * see(neighbour);
  }
  return end;
}

/** Starts loading the 128 bytes of each node in `fresh` from an array of keys or links. */
function touchFresh(array: usize, end: usize): void {
  let sink: u32 = 0;
  for (let at = fresh; at < end; at += 4) {
    const row = array + load<u32>(at) * 128;
    sink += load<u32>(row) + load<u32>(row, 64);
  }
  touched = sink;
}

/** Moves greedily down the upper levels. `levels` lists their links' addresses and sizes from the top, up to a 0. */
function descend(levels: usize, hidden: u32): usize {
  let node: usize = hidden == 0 ? 1 : 0;
  let least = keyDistance(node);
  let count: usize = 0;
  for (; load<u32>(levels) != 0; levels += 8) {
    count = load<u32>(levels, 4);
    if (node >= count) continue;
    for (let from = nodes; from != node;) {
      from = node;
      const end = gather(load<u32>(levels), from, fresh);
      touchFresh(keys, end);
      for (let at = fresh; at < end; at += 4) {
        const distance = keyDistance(load<u32>(at));
        node = select<usize>(load<u32>(at), node, distance < least);
        least = min(least, distance);
      }
    }
  }
  forget(count, hidden);
  return node;
}

function isOpen(node: usize): bool {
  let row = <u32>node;
  while (row != NONE && load<u8>(open + row) == 0) row = load<u32>(twins + 4 * row);
  return row != NONE;
}

/** Leaves in the heap every node that it saw within reach, and gives their number, or 0 if it ran out of budget. */
function explore(links: usize, entry: usize, k: usize, budget: usize): usize {
  see(entry);
  store<u32>(fresh, entry);
  memory.fill(best, 0xff, 4 * k);
  let waiting: usize = 0;
  let count: usize = 0;
  let passed: usize = 0;
  for (let end = fresh + 4; ;) {
    let radius = radiusOf(best, k, passed, false);
    for (let at = fresh; at < end; at += 4) {
      const node = load<u32>(at);
      const distance = keyDistance(node);
      if (distance > radius) continue;
      push(heap, ++waiting, ((<u64>distance) << 32) | node);
      if (distance >= kthOf(best, k) || !isOpen(node)) continue;
      rank(best, k, distance);
      radius = radiusOf(best, k, passed, false);
    }
    const first = count;
    radius = radiusOf(best, k, passed, true);
    for (end = fresh; count < first + BATCH && waiting > 0 && leastOf(heap) <= radius; end += 4) {
      if (count == budget) return 0;
      const nearest = pop(heap, waiting--);
      store<u64>(expanded + 8 * count++, nearest);
      store<u32>(end, <u32>nearest);
      passed += <usize>isOpen(<u32>nearest);
    }
    if (count == first) break;
    touchFresh(links, end);
    end = fresh;
    for (let i = first; i < count; i++) end = gather(links, load<u32>(expanded + 8 * i), end);
    touchFresh(keys, end);
  }
  for (let i: usize = 0; i < count; i++) push(heap, ++waiting, load<u64>(expanded + 8 * i));
  return waiting;
}

/**
 * Writes the open rows of the candidates, nearest first, and gives their number. Gives -1 if it would take more than
 * `budget` expansions, or if fewer than k open nodes can be reached. The walk avoids node `hidden`.
 */
export function walk(levels: usize, links: usize, k: usize, budget: usize, hidden: u32, out: usize): i32 {
  forget(nodes, hidden);
  let waiting = explore(links, descend(levels, hidden), k, budget);
  if (waiting == 0 || kthOf(best, k) == NONE) return -1;
  let found = 0;
  for (let passed: usize = 0; waiting > 0 && leastOf(heap) <= radiusOf(best, k, passed, false);) {
    const before = found;
    for (let row = <u32>pop(heap, waiting--); row != NONE; row = load<u32>(twins + 4 * row)) {
      if (load<u8>(open + row) != 0) store<u32>(out + 4 * found++, row);
    }
    passed += <usize>(found > before);
  }
  return found;
}
