import type { Label } from '../store/entry.js';
import type { Neighbour } from './request.js';

/** Keeps the k nearest of the neighbours offered. Equal distances rank by id. */
export class Nearest {
  /** No neighbour farther than this can be among the k. */
  limit: number;

  private readonly k: number;
  private readonly idOf: (slot: number) => string;
  private readonly kept: (Neighbour & { id?: string })[] = [];

  constructor(k: number, maxDistance: number, idOf: (slot: number) => string) {
    this.k = k;
    this.limit = maxDistance;
    this.idOf = idOf;
  }

  offer(slot: number, distance: number, label?: Label): void {
    if (distance > this.limit) return;
    const { kept } = this;
    // Ids are read only to settle ties.
    let id = label?.id;
    let low = 0;
    for (let high = kept.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = kept[middle];
      const before =
        distance === other.distance
          ? (id ??= this.idOf(slot)) < (other.id ??= this.idOf(other.slot))
          : distance < other.distance;
      if (before) high = middle;
      else low = middle + 1;
    }
    const neighbour = { slot, distance, label, id };
    for (let at = kept.push(neighbour) - 1; at > low; at--) kept[at] = kept[at - 1];
    kept[low] = neighbour;
    if (kept.length > this.k) kept.pop();
    if (kept.length === this.k) this.limit = kept[this.k - 1].distance;
  }

  /** Nearest first. */
  get neighbours(): Neighbour[] {
    return this.kept;
  }
}
