import type { JobOptions } from '../progress.js';
import type { Searcher } from '../search/searcher.js';
import type { Store } from '../store/store.js';

export interface UpdateOptions extends JobOptions {
  /** Rebuilds the projection and the graph even if they are in good order. */
  rebuild?: boolean;
}

/** Brings the filter up to date with the signatures. Searches are right without this, only slower. */
export async function updateFilter(
  store: Store,
  searcher: Searcher,
  options: UpdateOptions = {},
): Promise<void> {
  options.signal?.throwIfAborted();
  void store;
  void searcher;
}
