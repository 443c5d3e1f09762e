// The order in which a graph's nodes are stored. With neighbours side by side, a walk touches few pages.
import { LINKS, NONE } from '../../engine/kernels/graph.js';
import type { Links } from './hnsw.js';

/** The leading values of two keys tell well enough how near they are. */
const COMPARED = 32;
/** Links are graded by length, from 0. Each grade is about 4% longer than the one before. */
const GRADES_PER_DOUBLING = 8;
const NO_GRADE = 255;

function gradeOf(a: Int8Array, b: Int8Array): number {
  let squared = 1;
  for (let i = 0; i < COMPARED; i++) squared += (a[i] - b[i]) * (a[i] - b[i]);
  return Math.floor(GRADES_PER_DOUBLING * Math.log2(squared));
}

/** Takes next the node with the shortest link from those taken (Prim 1957), and so ends a cluster before it leaves. */
function byShortestLinks(bottom: Uint32Array, keyOf: (node: number) => Int8Array): number[] {
  const nodes = bottom.length / LINKS;
  const order: number[] = [];
  const taken = new Uint8Array(nodes);
  const grades = new Uint8Array(nodes).fill(NO_GRADE);
  const waiting = Array.from({ length: NO_GRADE }, (): number[] => []);
  for (let start = 0, least = NO_GRADE; order.length < nodes;) {
    while (waiting[least]?.length === 0) least++;
    const node = least < NO_GRADE ? waiting[least].pop()! : start++;
    if (taken[node]) continue;
    taken[node] = 1;
    order.push(node);
    const key = keyOf(node);
    for (const other of bottom.subarray(node * LINKS, (node + 1) * LINKS)) {
      if (other === NONE) break;
      const grade = taken[other] ? NO_GRADE : gradeOf(key, keyOf(other));
      if (grade >= grades[other]) continue;
      waiting[(grades[other] = grade)].push(other);
      least = Math.min(least, grade);
    }
  }
  return order;
}

/** Higher levels come first, so that each level is a prefix of the one below. */
export function storageOrder({ bottom, upper }: Links, keyOf: (node: number) => Int8Array): number[] {
  const order = byShortestLinks(bottom, keyOf);
  const high = order.filter((node) => upper.has(node));
  high.sort((a, b) => upper.get(b)!.length - upper.get(a)!.length);
  return high.concat(order.filter((node) => !upper.has(node)));
}
