import { Comparer } from '../../engine/distance/comparer.js';
import type { Label } from '../store/entry.js';
import type { Store } from '../store/store.js';

/** Puts stored shapes in front of a comparer, one at a time. */
export interface Shelf {
  /** Catches up with the store, and gives the comparer to use until the next call. */
  open(): Comparer;
  /** Makes a shape the comparer's other signature. */
  take(slot: number): void;
  /** The label of the shape that was taken last, if it is at hand. */
  label(slot: number): Label | undefined;
}

/** Reads each shape from the store. */
export function storeShelf(store: Store): Shelf {
  const comparer = new Comparer(store.profile);
  const room = comparer.room(0);
  return {
    open: () => comparer,
    take: (slot) => store.readSignature(slot, room),
    label: () => store.taggedLabel(),
  };
}
