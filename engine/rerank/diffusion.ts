// Diffusion from the query over its graph: f = sum over t of (t + 1) (aS)^t e, where S holds the edge weights
// over the roots of both ends' degrees and e is 1 at the query. That is (I - aS)^-2 e: the overlap of what
// spreads from the query with what spreads from each node, so many short paths beat one direct edge.
import type { Graph } from './graph.js';

const DAMPING = 0.9;
const STEPS = 30;
/** Added to every degree, so that a node with only weak edges does not pass them off as strong ones. */
const LEAK = 0.1;

/** How much of what starts at node 0 reaches each node, for its degree. */
export function diffuse({ nodes, edges }: Graph): Float64Array {
  const degrees = new Float64Array(nodes).fill(LEAK);
  for (const { a, b, weight } of edges) {
    degrees[a] += weight;
    degrees[b] += weight;
  }
  const shares = Float64Array.from(
    edges,
    ({ a, b, weight }) => (DAMPING * weight) / Math.sqrt(degrees[a] * degrees[b]),
  );

  const reached = new Float64Array(nodes);
  let front = new Float64Array(nodes).fill(1, 0, 1);
  for (let step = 1; step <= STEPS; step++) {
    const next = new Float64Array(nodes);
    for (let i = 0; i < edges.length; i++) {
      const { a, b } = edges[i];
      next[a] += shares[i] * front[b];
      next[b] += shares[i] * front[a];
    }
    for (let node = 0; node < nodes; node++) reached[node] += (step + 1) * next[node];
    front = next;
  }
  return reached.map((amount, node) => amount / Math.sqrt(degrees[node]));
}
