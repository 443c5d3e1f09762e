import type { Comparer } from '../../engine/distance/comparer.js';
import type { Store } from '../store/store.js';
import { Nearest } from './nearest.js';
import type { Request } from './request.js';
import { storeShelf, type Shelf } from './shelf.js';

/** Measures candidates with the exact distance. One search at a time. */
export class Refiner {
  nearest!: Nearest;
  request!: Request;
  /** How many signatures this search has read. */
  read: number = 0;

  private readonly store: Store;
  private readonly shelf: Shelf;
  private comparer!: Comparer;

  constructor(store: Store, shelf: Shelf = storeShelf(store)) {
    this.store = store;
    this.shelf = shelf;
  }

  start(request: Request): void {
    this.request = request;
    this.comparer = this.shelf.open().setQuery(request.signature);
    this.nearest = new Nearest(
      request.k,
      request.maxDistance ?? Infinity,
      (slot) => this.store.label(slot).id,
    );
    this.read = 0;
  }

  /** Offers a slot to `nearest`, unless the request rules it out. */
  offer(slot: number): void {
    const { nearest, comparer, request } = this;
    if (slot === request.self || request.admit?.[slot] === 0) return;
    this.read++;
    this.shelf.take(slot);
    const distance = comparer.distance(request.matching, nearest.limit);
    if (distance <= nearest.limit) nearest.offer(slot, distance, this.shelf.label(slot));
  }
}
