import { Comparer } from '../../engine/distance/comparer.js';
import type { Store } from '../store/store.js';
import { Nearest } from './nearest.js';
import type { Neighbour, Request } from './request.js';

/** Finds nearest neighbours in a store. */
export class Searcher {
  private readonly store: Store;
  private readonly comparer: Comparer;

  constructor(store: Store) {
    this.store = store;
    this.comparer = new Comparer(store.profile);
  }

  /** The k nearest, nearest first, in the commit that the store was last refreshed to. */
  nearest({ signature, k, matching, self, admit, maxDistance = Infinity }: Request): Neighbour[] {
    const { store, comparer } = this;
    const nearest = new Nearest(k, maxDistance, (slot) => store.entry(slot).id);
    comparer.setQuery(signature);
    store.stamps.forEach((stamp, slot) => {
      if (stamp === 0 || slot === self || admit?.[slot] === 0) return;
      store.readPart('globals', slot, comparer.other.global);
      const global = comparer.global(nearest.limit);
      if (global > nearest.limit) return;
      store.readPart('fragments', slot, comparer.other.fragments);
      nearest.offer(slot, comparer.withLocal(global, matching, nearest.limit));
    });
    return nearest.neighbours;
  }
}
