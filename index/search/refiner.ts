import { Comparer } from '../../engine/distance/comparer.js';
import type { Store } from '../store/store.js';
import { Nearest } from './nearest.js';
import type { Request } from './request.js';

/** Measures candidates with the exact distance, reading no more of each than it must. One search at a time. */
export class Refiner {
  nearest!: Nearest;
  /** How many global blocks and how many sets of fragments this search has read. */
  globalsRead: number = 0;
  fragmentsRead: number = 0;

  private readonly store: Store;
  private readonly comparer: Comparer;
  private readonly idOf: (slot: number) => string;
  private request!: Request;

  constructor(store: Store) {
    this.store = store;
    this.comparer = new Comparer(store.profile);
    this.idOf = (slot) => store.label(slot).id;
  }

  start(request: Request): void {
    this.request = request;
    this.comparer.setQuery(request.signature);
    this.nearest = new Nearest(request.k, request.maxDistance ?? Infinity, this.idOf);
    this.globalsRead = this.fragmentsRead = 0;
  }

  /** A slot's global term, or a lower bound of it that exceeds `limit`. */
  global(slot: number, limit: number): number {
    this.globalsRead++;
    this.store.readPart('globals', slot, this.comparer.other.global);
    return this.comparer.global(limit);
  }

  /** Offers a slot whose global term is known. */
  finish(slot: number, global: number): void {
    const { nearest, comparer } = this;
    const { matching } = this.request;
    if (global > nearest.limit) return;
    if (matching.localWeight === 0) return nearest.offer(slot, global);
    this.fragmentsRead++;
    this.store.readPart('fragments', slot, comparer.other.fragments);
    nearest.offer(slot, comparer.withLocal(global, matching, nearest.limit));
  }

  /** Offers a slot, unless the request rules it out. */
  offer(slot: number): void {
    if (slot === this.request.self || this.request.admit?.[slot] === 0) return;
    this.finish(slot, this.global(slot, this.nearest.limit));
  }
}
