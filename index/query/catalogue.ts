import { LRUCache } from 'lru-cache';
import { OctomatchError } from '../../engine/errors.js';
import { printable, quote } from '../../engine/formats/reader.js';
import type { MetadataValue } from '../store/entry.js';
import type { Store } from '../store/store.js';
import { comparable } from './conditions.js';
import { idsInOrder } from './names.js';

/** How many metadata keys are held in memory. */
const KEPT_COLUMNS = 8;

export interface Sizes {
  /** Three for each slot; NaN where there are none. */
  extents: Float64Array;
  inMillimetres: Uint8Array;
}

/**
 * The entries of one generation in columns, by slot, so that filters scan memory and not the store.
 * Each column is read when it is first asked for.
 */
export class Catalogue {
  private readonly store: Store;
  private readonly columns: LRUCache<string, (MetadataValue | undefined)[]> = new LRUCache({
    max: KEPT_COLUMNS,
  });
  private knownIds: (string | undefined)[] | undefined;
  private knownSizes: Sizes | undefined;

  constructor(store: Store) {
    this.store = store;
  }

  get ids(): (string | undefined)[] {
    if (this.knownIds) return this.knownIds;
    const ids = new Array<string | undefined>(this.store.state.slots);
    const slots = [...this.store.slotsById()].values();
    for (const id of idsInOrder(this.store)) ids[slots.next().value!] = id;
    return (this.knownIds = ids);
  }

  get sizes(): Sizes {
    if (this.knownSizes) return this.knownSizes;
    const { slots } = this.store.state;
    const sizes = { extents: new Float64Array(3 * slots).fill(NaN), inMillimetres: new Uint8Array(slots) };
    for (const [slot, { extents, unit }] of this.store.labels()) {
      if (extents) sizes.extents.set(extents, 3 * slot);
      if (unit) sizes.inMillimetres[slot] = 1;
    }
    return (this.knownSizes = sizes);
  }

  /** Each shape's value for one metadata key, in any letter case. Throws if there are shapes and none has it. */
  values(key: string): (MetadataValue | undefined)[] {
    const known = this.columns.get(key);
    if (known) return known;
    const values = new Array<MetadataValue | undefined>(this.store.state.slots);
    const wanted = comparable(key);
    for (const [slot, { metadata }] of this.store.labels()) {
      if (!metadata) continue;
      const own = Object.hasOwn(metadata, key)
        ? key
        : Object.keys(metadata).find((k) => comparable(k) === wanted);
      if (own !== undefined) values[slot] = metadata[own];
    }
    // A mistyped key would admit nothing or, in `key!=value`, all that it was meant to leave out.
    if (this.store.state.count > 0 && !values.some((value) => value !== undefined))
      throw this.unknownKey(key);
    this.columns.set(key, values);
    return values;
  }

  private unknownKey(key: string): OctomatchError {
    const keys = new Set<string>();
    for (const [, { metadata }] of this.store.labels())
      for (const each of Object.keys(metadata ?? {})) keys.add(each);
    const hint =
      keys.size > 0
        ? `expected one of ${printable([...keys].join(', '), 300)}`
        : 'the index holds no metadata';
    return new OctomatchError('INVALID_ARGUMENT', `no shape has the metadata key ${quote(key)}; ${hint}`);
  }
}
