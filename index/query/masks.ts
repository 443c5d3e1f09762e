import { LRUCache } from 'lru-cache';
import { messageOf, OctomatchError } from '../../engine/errors.js';
import type { Store } from '../store/store.js';
import { checkObject } from './arguments.js';
import type { Catalogue } from './catalogue.js';
import { compileCondition } from './conditions.js';
import { compilePatterns } from './patterns.js';
import type { SizeRange } from './size.js';
import type { FilterOptions } from './types.js';

const KEPT_MASKS = 32;

/** Turns filters into the masks that a search takes, for one generation. One filter gives one object. */
export class Masks {
  private readonly store: Store;
  private readonly catalogue: Catalogue;
  private readonly kept: LRUCache<string, Uint8Array> = new LRUCache({ max: KEPT_MASKS });

  constructor(store: Store, catalogue: Catalogue) {
    this.store = store;
    this.catalogue = catalogue;
  }

  /** A byte for each slot, which is 1 if its shape passes. */
  admitting({ match, where }: FilterOptions, size?: SizeRange): Uint8Array {
    const key = keyOf([match, where, size]);
    let mask = this.kept.get(key);
    if (!mask) {
      // The size differs from query to query, so the rest of the filter is kept apart from it.
      mask = size
        ? size.narrow(this.admitting({ match, where }), this.catalogue.sizes)
        : this.byText({ match, where });
      this.kept.set(key, mask);
    }
    return mask;
  }

  private byText({ match, where = {} }: FilterOptions): Uint8Array {
    const mask = new Uint8Array(this.store.stamps.map((stamp) => Number(stamp !== 0)));
    const narrow = <T>(column: T[], passes: (value: T) => boolean): void => {
      for (let slot = 0; slot < mask.length; slot++) if (mask[slot] && !passes(column[slot])) mask[slot] = 0;
    };
    for (const [key, condition] of Object.entries(checkObject('where', where))) {
      const passes = compileCondition(key, condition);
      narrow(this.catalogue.values(key), passes);
    }
    if (match !== undefined) {
      const passes = compilePatterns(match);
      narrow(this.catalogue.ids as string[], passes);
    }
    return mask;
  }
}

function keyOf(filter: unknown): string {
  try {
    // JSON would drop an undefined condition, and so take a bad filter for a good one that it has seen.
    return JSON.stringify(filter, (_, value) => (value === undefined ? [[]] : value));
  } catch (cause) {
    const reason = messageOf(cause).split('\n')[0];
    throw new OctomatchError('INVALID_ARGUMENT', `the filter is not plain data: ${reason}`, { cause });
  }
}
