import type { GraphSize } from '../../engine/kernels/graph.js';
import type { BlobRef } from '../store/blobs.js';
import type { Store } from '../store/store.js';
import type { Table } from '../store/table.js';
import type { Groupings } from './summariser.js';
import type { Tuning } from './tuning.js';

/** Rises when stored codes would mean something else. A filter of another revision is ignored, and rebuilt. */
export const FILTER_REVISION = 4;

export interface StoredProjection {
  basis: BlobRef;
  offsets: number[];
  scales: number[];
}

export interface StoredRows {
  generation: number;
  size: GraphSize;
  blob: BlobRef;
}

/** What the store holds of the filter. All of it can be made again from the signatures. */
export interface Manifest {
  revision: number;
  sketch: StoredProjection;
  key: StoredProjection;
  groupings: Groupings;
  graph: StoredRows;
  /** The summaries of shapes added since the graph was built. */
  tail?: StoredRows;
  tuning: Tuning;
}

export const manifests = (store: Store): Table<Manifest> => store.table('filter');

export function readManifest(store: Store): Manifest | undefined {
  const manifest = manifests(store).get('');
  return manifest?.revision === FILTER_REVISION ? manifest : undefined;
}

/** Shapes written after this generation have no summary yet. */
export function summarisedUpTo(manifest: Manifest | undefined): number {
  return (manifest?.tail ?? manifest?.graph)?.generation ?? 0;
}

/** Throws INDEX_DAMAGED unless the stored filter passes its checksums. An index need not have one. */
export function checkFilter(store: Store): void {
  const manifest = readManifest(store);
  if (!manifest) return;
  const { sketch, key, graph, tail } = manifest;
  for (const blob of [sketch.basis, key.basis, graph.blob, tail?.blob]) if (blob) store.blobs.read(blob);
}
