// Lays a graph out as flat arrays for the kernel.
import { GraphKernel, KEY_SIZE, LINKS, NO_REACH, NONE, SKETCH_BYTES } from '../../engine/kernels/graph.js';
import { createRandom, sample } from '../../engine/random.js';
import { forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { buildLinks } from './hnsw.js';
import { storageOrder } from './order.js';

export const CODE_BYTES = KEY_SIZE + SKETCH_BYTES;

/** The rows that have each distinct key. Identical keys would trap a walk among themselves, so they share a node. */
function groupByKey(
  keyOf: (row: number) => Int8Array,
  rows: number,
): { firsts: number[]; next: Uint32Array } {
  const next = new Uint32Array(rows).fill(NONE);
  const table = new Uint32Array(2 * rows + 1).fill(NONE);
  const firsts: number[] = [];
  for (let row = 0; row < rows; row++) {
    const key = keyOf(row);
    let at = key.reduce((hash, value) => (Math.imul(hash, 0x01000193) ^ value) >>> 0, 0) % table.length;
    while (table[at] !== NONE && keyOf(table[at]).some((value, i) => value !== key[i]))
      at = (at + 1) % table.length;
    if (table[at] === NONE) firsts.push((table[at] = row));
    else [next[row], next[table[at]]] = [next[table[at]], row];
  }
  return { firsts, next };
}

/**
 * HNSW keeps only links that point in different directions, and so leaves two thirds of their room empty. With a
 * node's nearest there, a walk sees a whole neighbourhood from its first few nodes.
 */
async function fillLinks(graph: GraphKernel, job: JobOptions): Promise<void> {
  const { keys, links } = graph.arrays;
  const [nodes] = graph.handle.size.levels;
  graph.open.fill(1, 0, nodes);
  await forEachPaced(Array(nodes).keys(), { ...job, stage: 'tightening', total: nodes }, (node) => {
    graph.query.code.set(keys.subarray(node * KEY_SIZE, (node + 1) * KEY_SIZE));
    const found = graph.walk({ k: LINKS, budget: nodes, hidden: node }, NO_REACH);
    const list = links[0].subarray(node * LINKS, (node + 1) * LINKS);
    for (let i = 0, free = list.indexOf(NONE); i < found && free >= 0 && free < LINKS; i++)
      if (!list.includes(graph.found[i])) list[free++] = graph.found[i];
  });
}

/** Builds the graph of `slots`, given the key and sketch of each. Their summaries are left to be written. */
export async function buildGraph(
  slots: Uint32Array,
  codes: Int8Array,
  directory: string,
  job: JobOptions,
): Promise<GraphKernel> {
  const keyOf = (row: number): Int8Array => codes.subarray(row * CODE_BYTES, row * CODE_BYTES + KEY_SIZE);
  const { firsts, next } = groupByKey(keyOf, slots.length);
  // Shuffled, since a graph built one cluster after another has too few links between them.
  const rowOf = sample(firsts, firsts.length, createRandom(1));
  const keyOfNode = (node: number): Int8Array => keyOf(rowOf[node]);
  const links = await buildLinks(rowOf.length, keyOfNode, directory, job);
  const order = storageOrder(links, keyOfNode);
  const places = new Uint32Array(order.length);
  order.forEach((node, place) => (places[node] = place));

  const levels = [order.length];
  for (const lists of links.upper.values())
    lists.forEach((_, i) => (levels[i + 1] = (levels[i + 1] ?? 0) + 1));
  const graph = GraphKernel.create({ rows: slots.length, levels });
  const { arrays } = graph;
  let nextTwin = order.length;
  order.forEach((node, place) => {
    arrays.keys.set(keyOfNode(node), place * KEY_SIZE);
    [links.bottom.subarray(node * LINKS, (node + 1) * LINKS), ...(links.upper.get(node) ?? [])].forEach(
      (list, level) => {
        for (let i = 0; i < LINKS; i++) arrays.links[level][place * LINKS + i] = places[list[i]] ?? NONE;
      },
    );
    for (let row = rowOf[node], to = place; row !== NONE; row = next[row], to = arrays.twins[to]) {
      arrays.slots[to] = slots[row];
      const sketch = row * CODE_BYTES + KEY_SIZE;
      arrays.sketches.set(codes.subarray(sketch, sketch + SKETCH_BYTES), to * SKETCH_BYTES);
      arrays.twins[to] = next[row] === NONE ? NONE : nextTwin++;
    }
  });
  await fillLinks(graph, job);
  return graph;
}
