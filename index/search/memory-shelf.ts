import { Comparer } from '../../engine/distance/comparer.js';
import type { Label } from '../store/entry.js';
import type { Store } from '../store/store.js';
import type { Shelf } from './shelf.js';

/** Room for so many times the shapes, so that few additions make it start again. Unused room costs nothing. */
const HEADROOM = 1.125;
/** For each slot: three extents, and what kind of label it has. */
const SIZE = 4;
const [UNKNOWN, UNMEASURED, NO_UNIT, MILLIMETRES] = [0, 1, 2, 3];

/** Holds every signature in the comparer's own memory, so that none is looked up or copied. */
export class MemoryShelf implements Shelf {
  private readonly store: Store;
  private comparer!: Comparer;
  private stamps: Uint32Array | undefined;
  /** The stamp of the signature that each room holds. */
  private held: Uint32Array | undefined;
  private ids: string[] = [];
  private sizes!: Float64Array;
  /** Of the shape that was taken last. */
  private id: string = '';
  private kind: number = UNKNOWN;

  constructor(store: Store) {
    this.store = store;
  }

  open(): Comparer {
    const { store } = this;
    const { stamps } = store;
    if (stamps === this.stamps) return this.comparer;
    if (!this.held || this.held.length < stamps.length) {
      const rooms = 1 + Math.ceil(HEADROOM * stamps.length);
      this.comparer = new Comparer(store.profile, rooms);
      this.held = new Uint32Array(rooms);
      this.ids = new Array<string>(rooms);
      this.sizes = new Float64Array(SIZE * rooms);
    }
    // Stamps do not tell of a rename or of new metadata, so labels are read again as they are needed.
    this.sizes.fill(UNKNOWN);
    for (let slot = 0; slot < stamps.length; slot++) {
      if (stamps[slot] === 0 || stamps[slot] === this.held[slot]) continue;
      store.readSignature(slot, this.comparer.room(slot));
      this.keep(slot, store.taggedLabel() ?? store.label(slot));
      this.held[slot] = stamps[slot];
    }
    this.stamps = stamps;
    return this.comparer;
  }

  take(slot: number): void {
    // Asked for first, so that they arrive while the signature does.
    this.id = this.ids[slot];
    this.kind = this.sizes[SIZE * slot + 3];
    this.comparer.choose(slot);
  }

  label(slot: number): Label {
    const { id, kind, sizes } = this;
    const at = SIZE * slot;
    if (kind === UNKNOWN) return this.keep(slot, this.store.label(slot));
    return {
      id,
      extents: kind === UNMEASURED ? null : [sizes[at], sizes[at + 1], sizes[at + 2]],
      unit: kind === MILLIMETRES ? 'mm' : null,
      metadata: undefined,
    };
  }

  /** Metadata may be large, and a caller may change it, so it is read each time. */
  private keep(slot: number, label: Label): Label {
    const { id, extents, unit, metadata } = label;
    if (metadata) return label;
    this.ids[slot] = id;
    this.sizes.set(extents ? [...extents, unit ? MILLIMETRES : NO_UNIT] : [0, 0, 0, UNMEASURED], SIZE * slot);
    return label;
  }
}
