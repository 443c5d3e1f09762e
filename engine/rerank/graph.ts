// The graph around a query. Two shapes are joined strongly if each is high in the other's list of neighbours.
// A shape that is near everything, but that lists others first, gets weak edges.
import type { Neighbour, Neighbourhoods } from './neighbourhoods.js';

export interface Edge {
  a: number;
  b: number;
  weight: number;
}

export interface Graph {
  /** Node 0 is the query. */
  nodes: number;
  /** The node of each candidate, by slot. Copies share one. */
  nodeOf: Map<number, number>;
  edges: Edge[];
}

/** How much one node thinks of each other one, from 0 to 1. */
interface Opinion {
  listed: Map<number, number>;
  unlisted: number;
}

/** How many neighbours of each shape count. */
export const NEIGHBOURS = 20;
/** An opinion falls by a factor of e over this many ranks. */
const RANK_SCALE = 4;
/** And by e to this power, from a shape's nearest neighbour to its average one. */
const DISTANCE_FALL = 2;
/** And by e to this power for a shape that is not in the list at all. */
const UNLISTED_FALL = 4;
/** Shapes are copies if they are closer than this share of the distance to the median candidate. */
const COPY_SHARE = 0.1;

/** The query's slot in its neighbours' lists. */
const QUERY = -1;

/** A candidate's neighbours as they would be if the query were in the collection once. */
function listOf(collection: Neighbourhoods, { slot, distance }: Neighbour): Neighbour[] {
  const stored = collection
    .neighboursOf(slot, NEIGHBOURS + 1)
    .filter((other) => other.slot !== collection.self);
  return [{ slot: QUERY, distance }, ...stored].sort((a, b) => a.distance - b.distance).slice(0, NEIGHBOURS);
}

function opinionOf(node: number, list: Neighbour[], nodeOf: Map<number, number>): Opinion {
  // Copies take one rank between them. Outside the graph, only an equal distance gives them away.
  const seen = new Set([node]);
  const distinct = list
    .filter(({ slot, distance }, i) => {
      const other = nodeOf.get(slot);
      if (other === undefined) return distance > (list[i - 1]?.distance ?? 0);
      return !seen.has(other) && seen.add(other);
    })
    .slice(0, NEIGHBOURS);
  const nearest = distinct[0]?.distance;
  const spread = distinct.reduce((sum, { distance }) => sum + distance - nearest, 0) / distinct.length;
  const listed = new Map<number, number>();
  let rank = 0;
  distinct.forEach(({ slot, distance }, i) => {
    if (distance > distinct[rank].distance) rank = i;
    const other = nodeOf.get(slot);
    const fall = spread > 0 ? (DISTANCE_FALL * (distance - nearest)) / spread : 0;
    if (other !== undefined) listed.set(other, Math.exp(-rank / RANK_SCALE - fall));
  });
  // What is not listed may be next in line, which counts for more when copies have crowded the list.
  return { listed, unlisted: Math.exp(-distinct.length / RANK_SCALE - UNLISTED_FALL) };
}

/** Gives each candidate a node, and each node the list of its first shape. */
function gatherNodes(
  collection: Neighbourhoods,
  candidates: Neighbour[],
): { nodeOf: Map<number, number>; lists: Neighbour[][] } {
  const reach = COPY_SHARE * (candidates[candidates.length >> 1]?.distance ?? 0);
  const nodeOf = new Map([[QUERY, 0]]);
  const lists = [candidates];
  // How far each shape is from its node's first, so that a chain of small steps does not make one node.
  const offsets = new Map([[QUERY, 0]]);
  for (const { slot, distance } of candidates) {
    const list = distance <= reach ? [{ slot: QUERY, distance }] : listOf(collection, { slot, distance });
    const offsetBy = (other: Neighbour): number => other.distance + (offsets.get(other.slot) ?? Infinity);
    const original = list.find((other) => offsetBy(other) <= reach);
    nodeOf.set(slot, original ? nodeOf.get(original.slot)! : lists.push(list) - 1);
    offsets.set(slot, original ? offsetBy(original) : 0);
  }
  return { nodeOf, lists };
}

/** Looks up each candidate at most once. They must come nearest first. */
export function graphAround(collection: Neighbourhoods, candidates: Neighbour[]): Graph {
  const { nodeOf, lists } = gatherNodes(collection, candidates);
  const opinions = lists.map((list, node) => opinionOf(node, list, nodeOf));
  const edges: Edge[] = [];
  opinions.forEach(({ listed }, a) => {
    for (const [b, forth] of listed) {
      const back = opinions[b].listed.get(a);
      if (back === undefined || a < b)
        edges.push({ a, b, weight: Math.sqrt(forth * (back ?? opinions[b].unlisted)) });
    }
  });
  return { nodes: lists.length, nodeOf, edges };
}
