// Equal signatures do not make two shapes copies, since a rescaled or mirrored part has them too.
import type { Store } from '../store/store.js';
import type { Settings } from './settings.js';
import type { SearchResult } from './types.js';

/** Gives identical copies as one result. */
export class CopyFolder {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  /** The first k of `search` when copies count once. It searches wider until it has seen past the last of them. */
  fold({ k }: Settings, search: (count: number) => SearchResult[]): SearchResult[] {
    const store = this.store.refresh();
    for (let count = 4 * k; ; count *= 4) {
      const found = search(count);
      const groups = new Map<string, SearchResult>();
      for (const result of found) {
        const { measures, checksum } = store.entry(store.slotOf(result.id)!);
        const geometry = measures?.geometryHash ?? `${checksum} ${result.distance}`;
        if (!groups.get(geometry)?.copies!.push(result.id)) groups.set(geometry, { ...result, copies: [] });
      }
      const folded = [...groups.values()].slice(0, k);
      if (found.length < count || (folded.length === k && found.at(-1)!.distance > folded[k - 1].distance))
        return folded;
    }
  }
}
