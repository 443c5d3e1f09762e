// Reads the entries, looks at their files, and puts those of one geometry hash together.
import type { Measures } from '../../engine/shape.js';
import { checkSource } from '../ingest/files/read-source.js';
import { statsOf } from '../ingest/files/versions.js';
import { nameOf, type Source } from '../ingest/source.js';
import type { Store } from '../store/store.js';
import type { Pace } from '../pace.js';
import type { DuplicateReport, FileStatus } from './types.js';

/** One indexed shape. */
export interface Copy {
  id: string;
  measures: Measures;
  source?: Source;
  status: FileStatus;
  /** Whether it is in the other index. */
  against: boolean;
}

/** Shapes that list the very same triangles, the best to keep first. The first stands for them all. */
export type Geometry = Copy[];

export interface Collection extends Pick<DuplicateReport, 'sameFiles' | 'shapes' | 'withoutGeometry'> {
  /** The best to keep first. */
  geometries: Geometry[];
}

export async function collect(own: Store, other: Store | undefined, pace: Pace): Promise<Collection> {
  const collection: Collection = { geometries: [], sameFiles: [], shapes: 0, withoutGeometry: 0 };
  const stores = other ? [other, own] : [own];
  const total = stores.reduce((sum, store) => sum + store.refresh().state.count, 0);
  const byFile = new Map<string, Copy>();
  let done = 0;

  for (const [side, store] of stores.entries()) {
    const against = side < stores.length - 1;
    for (let slot = 0; slot < store.state.slots; slot++) {
      // A build may commit between two steps, and free this slot.
      if (!store.refresh().stamps[slot]) continue;
      const { id, measures, source } = store.entry(slot);
      if (measures) {
        const copy: Copy = {
          id,
          measures,
          source,
          against,
          status: source ? await checkSource(source) : 'no file',
        };
        const file = source ? identityOf(source) : `${store.path}\0${id}`;
        const [first, second] = [byFile.get(file) ?? copy, copy].sort(byMerit);
        byFile.set(file, first);
        if (first !== second) collection.sameFiles.push({ id: second.id, sameAs: first.id });
      } else collection.withoutGeometry++;
      await pace({ stage: 'checking files', done: Math.min(++done, total), total });
    }
  }

  const byHash = new Map<string, Geometry>();
  for (const copy of [...byFile.values()].sort(byMerit)) {
    const geometry = byHash.get(copy.measures.geometryHash);
    if (geometry) geometry.push(copy);
    else byHash.set(copy.measures.geometryHash, [copy]);
  }
  return { ...collection, geometries: [...byHash.values()], shapes: byFile.size };
}

/** Equal for all paths to one file. Some network drives number no files, and give 0. */
function identityOf(source: Source): string {
  const stats = statsOf(source.path);
  return stats?.ino ? `${stats.dev} ${stats.ino} ${stats.mtimeMs} ${source.member ?? ''}` : nameOf(source);
}

/** Puts first the file that is best to keep. */
function byMerit(a: Copy, b: Copy): number {
  return (
    +b.against - +a.against ||
    +(b.status === 'current') - +(a.status === 'current') ||
    +!!b.measures.unit - +!!a.measures.unit ||
    b.measures.triangles - a.measures.triangles ||
    a.id.length - b.id.length ||
    (a.source?.modifiedMs ?? 0) - (b.source?.modifiedMs ?? 0) ||
    +(a.id > b.id) - +(a.id < b.id)
  );
}
