import { crc32 } from 'node:zlib';
import { bytesOf } from '../../engine/kernels/kernel.js';
import type { Matching } from '../../engine/profile.js';
import { checkSignature, type Signature } from '../../engine/signature.js';
import { checkId, encodeEntry, encodeTag, type Entry } from './entry.js';
import { encodeRecord, keyOf } from './record.js';
import { writeStamps } from './stamps.js';
import type { State, Store } from './store.js';

const NOTHING = new Uint8Array(0);

/** Changes shapes, inside one transaction of `Store.write`. The store's reads see these changes at once. */
export class Writer {
  private readonly store: Store;
  private readonly before: State;
  private readonly state: State;
  private readonly stamps: Map<number, number> = new Map();

  constructor(store: Store, before: State) {
    this.store = store;
    this.before = before;
    this.state = { ...before };
  }

  /** Adds a shape, or replaces the one with its id. Returns whether it replaced one. */
  put(entry: Entry, signature: Signature): boolean {
    const { environment, profile } = this.store;
    checkSignature(profile, signature);
    const known = this.store.slotOf(checkId(entry.id));
    const slot = known ?? this.takeSlot(entry.id);
    const bytes = bytesOf(signature.words);
    this.putEntry(slot, entry, crc32(bytes));
    environment.signatures.putSync(slot, Buffer.concat([bytes, encodeTag(entry)]));
    this.stamps.set(slot, this.touch());
    return known !== undefined;
  }

  /**
   * Replaces the entry of shape `id` and keeps its signature. If `entry` has another id, the shape is renamed,
   * and replaces any shape of that id. Returns whether `id` was there.
   */
  update(id: string, entry: Entry): boolean {
    const { environment } = this.store;
    const slot = this.store.slotOf(id);
    if (slot === undefined) return false;
    if (checkId(entry.id) !== id) {
      this.remove(entry.id);
      environment.ids.removeSync(keyOf(id));
      environment.ids.putSync(keyOf(entry.id), encodeRecord(slot));
    }
    const before = this.store.entry(slot);
    this.putEntry(slot, entry, before.checksum);
    if (Buffer.compare(encodeTag(before), encodeTag(entry)) !== 0) this.retag(slot);
    this.touch();
    return true;
  }

  /** Returns whether the shape was there. */
  remove(id: string): boolean {
    const { ids, entries, signatures, free } = this.store.environment;
    const slot = this.store.slotOf(id);
    if (slot === undefined) return false;
    ids.removeSync(keyOf(id));
    for (const database of [entries, signatures]) database.removeSync(slot);
    free.putSync(slot, NOTHING);
    this.stamps.set(slot, 0);
    this.state.count--;
    this.touch();
    return true;
  }

  /** Makes the ids, stamps, free slots and counts anew from the id in each slot. Nothing derived holds after. */
  relist(shapes: Map<number, string>): void {
    const { ids, stamps, free } = this.store.environment;
    for (const database of [ids, stamps, free]) database.clearSync();
    const generation = this.touch();
    for (const [slot, id] of shapes) {
      ids.putSync(keyOf(id), encodeRecord(slot));
      this.state.slots = Math.max(this.state.slots, slot + 1);
    }
    for (let slot = 0; slot < this.state.slots; slot++) {
      this.stamps.set(slot, shapes.has(slot) ? generation : 0);
      if (!shapes.has(slot)) free.putSync(slot, NOTHING);
    }
    this.state.count = shapes.size;
  }

  /** Makes the tag after a signature anew, from the shape's entry. */
  retag(slot: number): void {
    const { store } = this;
    const record = Buffer.concat([bytesOf(store.signature(slot).words), encodeTag(store.entry(slot))]);
    store.environment.signatures.putSync(slot, record);
  }

  /** Sets how searches compare shapes unless they say otherwise. */
  setDefaults(defaults: Matching): void {
    this.state.defaults = defaults;
    this.touch();
  }

  /** Tells readers that what they hold in memory is out of date. Returns the new generation. */
  touch(): number {
    return (this.state.generation = this.before.generation + 1);
  }

  /** Writes what is still pending, and gives the new state if anything changed. */
  finish(): State | undefined {
    writeStamps(this.store.environment, this.stamps);
    return this.state.generation === this.before.generation ? undefined : this.state;
  }

  private putEntry(slot: number, entry: Entry, checksum: number): void {
    this.store.environment.entries.putSync(slot, encodeEntry({ ...entry, checksum }));
    if (entry.metadata) this.state.annotated = true;
  }

  private takeSlot(id: string): number {
    const { ids, free } = this.store.environment;
    const hasFree = this.state.count++ < this.state.slots;
    const [slot] = hasFree ? free.getKeys({ limit: 1 }) : [this.state.slots++];
    if (hasFree) free.removeSync(slot);
    ids.putSync(keyOf(id), encodeRecord(slot));
    return slot;
  }
}
