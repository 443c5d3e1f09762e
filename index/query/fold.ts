import type { Neighbour } from '../search/request.js';
import type { StoredEntry } from '../store/entry.js';
import type { Store } from '../store/store.js';

export interface Folded extends Neighbour {
  copies: string[];
}

/** Equal signatures are not enough, since a rescaled or mirrored part has them too. Vectors have nothing else. */
function geometryOf({ measures, checksum }: StoredEntry, distance: number): string {
  return measures ? measures.geometryHash : `${checksum} ${distance}`;
}

/** The k first of `nearest` when copies count once. It searches wider until it has seen past the last of them. */
export function foldCopies(store: Store, k: number, nearest: (count: number) => Neighbour[]): Folded[] {
  for (let count = 2 * k + 1; ; count *= 4) {
    const found = nearest(count);
    const groups = new Map<string, Folded>();
    for (const { slot, distance } of found) {
      const entry = store.entry(slot);
      const geometry = geometryOf(entry, distance);
      if (!groups.get(geometry)?.copies.push(entry.id)) groups.set(geometry, { slot, distance, copies: [] });
    }
    const folded = [...groups.values()];
    const complete = folded.length > k && folded.at(-1)!.distance !== folded[k - 1].distance;
    if (complete || found.length < count) return folded.slice(0, k);
  }
}
