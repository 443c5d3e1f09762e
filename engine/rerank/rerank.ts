export interface Neighbour {
  slot: number;
  /** The exact distance. */
  distance: number;
}

/** All that re-ranking knows of a collection. Each list is nearest first, and short only if the shapes run out. */
export interface Neighbourhoods {
  /** The query's nearest, without `self`. Only these can be results, so filters belong here. */
  nearest(count: number): Neighbour[];
  /** A stored shape's own nearest, without that shape. */
  neighboursOf(slot: number, count: number): Neighbour[];
  /** The query's slot, if it is stored. Its neighbours' lists are then read as if it were not. */
  self?: number;
}

export interface Reranked extends Neighbour {
  /** Smaller ranks first. It means nothing outside this one ranking. */
  score: number;
}

const POOL = 100;
const NEIGHBOURS = 10;

/** The k best results by the collection's own neighbourhoods, best first. */
export function rerank(collection: Neighbourhoods, k: number): Reranked[] {
  const candidates = collection.nearest(Math.max(k, POOL));
  const pool = candidates.slice(0, POOL).map(({ slot, distance }) => {
    const own = collection
      .neighboursOf(slot, NEIGHBOURS + 1)
      .filter((other) => other.slot !== collection.self);
    const near = [distance, ...own.slice(0, NEIGHBOURS).map((other) => other.distance)];
    const scale = Math.sqrt(near.reduce((sum, value) => sum + value) / near.length);
    return { slot, distance, score: distance && distance / (distance + scale) };
  });
  const rest = candidates.slice(POOL).map(({ slot, distance }) => ({ slot, distance, score: 1 + distance }));
  return [...pool.sort((a, b) => a.score - b.score), ...rest].slice(0, k);
}
