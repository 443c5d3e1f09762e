import { randomUUID } from 'node:crypto';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { unlessDamaged } from '../store/record.js';
import type { Store } from '../store/store.js';
import type { Codebook } from './encoder.js';
import type { Rows } from './filter.js';
import {
  FILTER_REVISION,
  manifests,
  readManifest,
  type StoredProjection,
  type StoredRows,
} from './manifest.js';
import type { Projection } from './projection.js';
import type { Groupings } from './summariser.js';
import type { Tuning } from './tuning.js';

const GRAPH = 'graph#';

interface Parts {
  codebook: Codebook;
  groupings: Groupings;
  graph: Rows;
  tuning: Tuning;
}

/** Replaces the stored filter. The new one comes into force with one commit. */
export function storeFilter(store: Store, { codebook, groupings, graph, tuning }: Parts): StoredRows {
  const { generation } = graph;
  // What a killed rebuild left.
  store.write(() => {
    const inUse = unlessDamaged(() => readManifest(store))?.graph.blob.name;
    store.blobs.clear((name) => name.startsWith(GRAPH) && name !== inUse);
  });
  const storeProjection = (name: string, { basis, offsets, scales }: Projection): StoredProjection => ({
    basis: store.blobs.put(name, bytesOf(basis)),
    offsets,
    scales,
  });
  // The graph is too large for one commit, so it goes ahead, under a name that nothing refers to yet.
  const { bytes } = graph.kernel.arrays;
  const blob = store.blobs.put(GRAPH + randomUUID(), bytes, (write) => store.write(write));
  const stored = { generation, size: graph.kernel.handle.size, blob };
  store.write((writer) => {
    store.blobs.clear((name) => name !== blob.name);
    // Another process's rebuild may have cleared it away.
    if (!unlessDamaged(() => (store.blobs.read(blob), true))) store.blobs.put(blob.name, bytes);
    manifests(store).set('', {
      revision: FILTER_REVISION,
      sketch: storeProjection('sketch basis', codebook.sketch),
      key: storeProjection('key basis', codebook.key),
      groupings,
      graph: stored,
      tuning,
    });
    writer.touch();
  });
  return stored;
}
