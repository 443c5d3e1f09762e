import { LRUCache } from 'lru-cache';
import { rerank } from '../../engine/rerank/rerank.js';
import type { Neighbour, Request } from '../search/request.js';
import type { Searcher } from '../search/searcher.js';
import type { Store } from '../store/store.js';

/** Over all lists; about 25 MB. */
const KEPT_NEIGHBOURS = 400_000;

/** Re-ranks searches of one generation, and remembers the stored shapes' own neighbours that this takes. */
export class Reranker {
  private readonly store: Store;
  private readonly searcher: Searcher;
  private readonly lists: LRUCache<string, Neighbour[]> = new LRUCache({
    maxSize: KEPT_NEIGHBOURS,
    sizeCalculation: (list) => list.length + 1,
  });

  constructor(store: Store, searcher: Searcher) {
    this.store = store;
    this.searcher = searcher;
  }

  nearest(request: Request): Neighbour[] {
    const nearest = (k: number): Neighbour[] => this.searcher.nearest({ ...request, k });
    const neighboursOf = (slot: number, k: number): Neighbour[] => this.neighboursOf(slot, k, request);
    return rerank({ nearest, neighboursOf, self: request.self }, request.k);
  }

  private neighboursOf(self: number, k: number, { matching, recall }: Request): Neighbour[] {
    const key = `${self} ${k} ${matching.parts} ${matching.localWeight} ${recall}`;
    let list = this.lists.get(key);
    if (!list) {
      list = this.searcher
        .nearest({ signature: this.store.signature(self), self, k, matching, recall })
        .map(({ slot, distance }) => ({ slot, distance }));
      this.lists.set(key, list);
    }
    return list;
  }
}
