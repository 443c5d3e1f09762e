import { OctomatchError } from '../../engine/errors.js';
import type { GraphSize } from '../../engine/kernels/graph.js';
import type { BlobRef } from '../store/blobs.js';
import type { Store } from '../store/store.js';
import type { Table } from '../store/table.js';
import type { Summaries } from './summaries.js';
import type { Tuning } from './tuning.js';

/** Rises when stored codes would mean something else. A filter of another revision is ignored, and rebuilt. */
export const FILTER_REVISION = 1;

export interface StoredProjection {
  basis: BlobRef;
  offsets: number[];
  scale: number;
}

export interface StoredSummaries {
  /** A row holds for a slot whose stamp is no later than this. */
  generation: number;
  count: number;
  blob: BlobRef;
}

/** What the store holds of the filter. All of it can be made again from the signatures. */
export interface Manifest {
  revision: number;
  sketch: StoredProjection;
  key: StoredProjection;
  groups: number[];
  graph: { size: GraphSize; blob: BlobRef };
  /** Of the shapes in the graph. */
  summaries: StoredSummaries;
  /** Of shapes added since. */
  tail?: StoredSummaries;
  tuning: Tuning;
}

export const manifests = (store: Store): Table<Manifest> => store.table('filter');

export function readManifest(store: Store): Manifest | undefined {
  const manifest = manifests(store).get('');
  return manifest?.revision === FILTER_REVISION ? manifest : undefined;
}

/** Inside `Store.write`. */
export function storeSummaries(
  store: Store,
  name: string,
  summaries: Summaries,
  generation: number,
): StoredSummaries {
  return { generation, count: summaries.slots.length, blob: store.blobs.put(name, summaries.bytes) };
}

/** Reads a part of the filter, or gives nothing if that part is damaged. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof OctomatchError && error.code === 'INDEX_DAMAGED') return undefined;
    throw error;
  }
}

/** Throws INDEX_DAMAGED unless the stored filter passes its checksums. An index need not have one. */
export function checkFilter(store: Store): void {
  const manifest = readManifest(store);
  if (!manifest) return;
  const { sketch, key, graph, summaries, tail } = manifest;
  for (const blob of [sketch.basis, key.basis, graph.blob, summaries.blob, tail?.blob])
    if (blob) store.blobs.read(blob);
}
