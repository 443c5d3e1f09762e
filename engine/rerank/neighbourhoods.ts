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
