// Equal signatures do not make two shapes copies, since a rescaled or mirrored part has them too. Copies list the
// same triangles, or their surfaces are found identical when laid on one another, as in `findDuplicates`.
import { LRUCache } from 'lru-cache';
import type { Measures } from '../../engine/shape.js';
import { AlignmentPool } from '../compare/alignment-pool.js';
import type { StoredEntry } from '../store/entry.js';
import type { Store } from '../store/store.js';
import { copyDistance } from './calibration.js';
import type { Settings } from './settings.js';
import type { SearchResult } from './types.js';

const KEPT_VERDICTS = 50_000;
/** Shapes whose measures differ by more than this share are not worth aligning. */
const ROUNDING = 1e-4;

interface Candidate {
  result: SearchResult;
  entry: StoredEntry;
}

function measureAlike(a: Measures, b: Measures): boolean {
  const sameSpreads = a.spreads.every(
    (spread, i) => Math.abs(spread - b.spreads[i]) <= ROUNDING * a.spreads[0],
  );
  return sameSpreads && Math.abs(a.area - b.area) <= 10 * ROUNDING * a.area;
}

/** Gives identical copies as one result. */
export class CopyFolder {
  private readonly store: Store;
  private readonly verdicts: LRUCache<string, boolean> = new LRUCache({ max: KEPT_VERDICTS });

  constructor(store: Store) {
    this.store = store;
  }

  /** The first k of `search` when copies count once. It searches wider until it has seen past the last of them. */
  async fold({ k, matching }: Settings, search: (count: number) => SearchResult[]): Promise<SearchResult[]> {
    const { store } = this;
    const slack = copyDistance(store.profile, matching);
    const pool = new AlignmentPool(1);
    try {
      for (let count = 4 * k; ; count *= 4) {
        store.refresh();
        const found = search(count).map((result) => ({
          result,
          entry: store.entry(store.slotOf(result.id)!),
        }));
        const folded = await this.group(found, k, pool);
        const farthest = folded.reduce((most, { distance }) => Math.max(most, distance), 0);
        if (
          found.length < count ||
          (folded.length === k && found.at(-1)!.result.distance > farthest + slack)
        ) {
          return folded;
        }
      }
    } finally {
      await pool.close();
    }
  }

  private async group(found: Candidate[], k: number, pool: AlignmentPool): Promise<SearchResult[]> {
    const firsts: Candidate[] = [];
    const byGeometry = new Map<string, Candidate | undefined>();
    for (const candidate of found) {
      const { result, entry } = candidate;
      // Vectors have nothing but their signature.
      const geometry = entry.measures?.geometryHash ?? `${entry.checksum} ${result.distance}`;
      const first = byGeometry.has(geometry)
        ? byGeometry.get(geometry)
        : await this.identicalAmong(firsts, entry, pool);
      const opens = !first && firsts.length < k;
      byGeometry.set(geometry, opens ? candidate : first);
      first?.result.copies!.push(result.id);
      if (opens) {
        result.copies = [];
        firsts.push(candidate);
      }
    }
    return firsts.map(({ result }) => result);
  }

  private async identicalAmong(
    firsts: Candidate[],
    b: StoredEntry,
    pool: AlignmentPool,
  ): Promise<Candidate | undefined> {
    for (const first of firsts) {
      const a = first.entry;
      if (!a.source || !b.source || !a.measures || !b.measures || !measureAlike(a.measures, b.measures))
        continue;
      const key = a.measures.geometryHash + b.measures.geometryHash;
      if (!this.verdicts.has(key)) {
        const { alignment } = await pool.match([a.source, b.source], {});
        // Without an alignment, a file is missing or changed, and may be back next time.
        if (alignment) this.verdicts.set(key, alignment.match === 'identical');
      }
      if (this.verdicts.get(key)) return first;
    }
  }
}
