import { diffuse } from './diffusion.js';
import { graphAround, NEIGHBOURS } from './graph.js';
import type { Neighbour, Neighbourhoods } from './neighbourhoods.js';

export type { Neighbour, Neighbourhoods };

export interface Reranked extends Neighbour {
  /** Smaller ranks first. It means nothing outside this one ranking. */
  score: number;
}

/** How many of the query's nearest are re-ordered, at one lookup each. The rest have their distance as score. */
export const POOL = 150;

/** No lookup asks for more neighbours than this. */
export const LONGEST_LOOKUP = NEIGHBOURS + 1;

/** Where less than about this much arrives, the distance decides. */
const FAINT = 1e-4;

/**
 * The k best results by the collection's own neighbourhoods, best first. A score is the distance, divided by
 * more the better the shape is connected to the query. Copies of the query stay first, and the first results
 * are the same for any k.
 */
export function rerank(collection: Neighbourhoods, k: number): Reranked[] {
  const candidates = collection.nearest(Math.max(k, POOL + 1));
  // Shapes at one distance are all in the pool or all out, so that their ids decide nothing.
  const edge = candidates[POOL]?.distance ?? Infinity;
  const graph = graphAround(
    collection,
    candidates.filter(({ distance }) => distance < edge),
  );
  const reached = diffuse(graph);
  reached[0] = Math.max(...reached);
  return candidates
    .map(({ slot, distance }) => {
      const node = graph.nodeOf.get(slot);
      return {
        slot,
        distance,
        score: node === undefined ? distance : distance / (1 + reached[node] / FAINT),
      };
    })
    .sort((a, b) => a.score - b.score)
    .slice(0, k);
}
