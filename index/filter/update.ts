// Decides how much of the filter a change to the collection is worth.
import { GraphKernel } from '../../engine/kernels/graph.js';
import { layoutOf } from '../../engine/layout.js';
import type { JobOptions } from '../progress.js';
import type { Searcher } from '../search/searcher.js';
import { unlessDamaged } from '../store/record.js';
import { slotsSince } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import { manifests, readManifest, summarisedUpTo, type Manifest } from './manifest.js';
import { Summariser } from './summariser.js';
import { sameMatching } from './tuning.js';

export interface UpdateOptions extends JobOptions {
  /** Rebuilds the projection and the graph even if they are in good order. */
  rebuild?: boolean;
}

/** Fewer shapes than this are measured one by one as quickly as any filter could pick among them. */
const LEAST_FILTERED = 256;
/** Shares of the graph: how large the tail may grow, and how many of its shapes may be gone. */
const MOST_ADDED = 1 / 32;
const MOST_GONE = 1 / 8;
/** So many shapes may wait for their summaries, so that most small adds write nothing here. */
const MOST_FRESH = 32;

function isOutgrown(store: Store, { graph, tuning }: Manifest): boolean {
  const added = slotsSince(store.stamps, graph.generation).length;
  const gone = graph.size.rows - (store.state.count - added);
  return (
    added > Math.max(LEAST_FILTERED, MOST_ADDED * graph.size.rows) ||
    gone > MOST_GONE * graph.size.rows ||
    !sameMatching(tuning.matching, store.state.defaults)
  );
}

function summariseTail(store: Store): void {
  store.write((writer) => {
    const manifest = readManifest(store);
    if (!manifest) return;
    const slots = slotsSince(store.stamps, manifest.graph.generation);
    const summariser = new Summariser(layoutOf(store.profile), manifest.groupings);
    const kernel = GraphKernel.create({ rows: slots.length, levels: [0] });
    kernel.arrays.slots.set(slots);
    slots.forEach((slot, row) => summariser.summarise(store.signature(slot).words, kernel, row));
    const blob = store.blobs.put('tail', kernel.arrays.bytes);
    const tail = { generation: store.state.generation, size: kernel.handle.size, blob };
    manifests(store).set('', { ...manifest, tail });
    writer.touch();
  });
}

function dropFilter(store: Store): void {
  store.write((writer) => {
    store.blobs.clear();
    manifests(store).delete('');
    writer.touch();
  });
}

/** Brings the filter up to date with the signatures. Searches are right without this, only slower. */
export async function updateFilter(
  store: Store,
  searcher: Searcher,
  options: UpdateOptions = {},
): Promise<void> {
  options.signal?.throwIfAborted();
  const manifest = unlessDamaged(() => readManifest(store.refresh()));
  const forced = options.rebuild || searcher.filterDamaged;
  searcher.filterDamaged = false;
  if (store.state.count < LEAST_FILTERED) {
    if (manifest || forced) dropFilter(store);
  } else if (!manifest || forced || isOutgrown(store, manifest)) {
    const { rebuildFilter } = await import('./rebuild.js');
    // Reading the graph back would hold it twice, until the collector ran.
    searcher.adoptGraph(await rebuildFilter(store, options));
  } else if (slotsSince(store.stamps, summarisedUpTo(manifest)).length > MOST_FRESH) {
    summariseTail(store);
  }
}
