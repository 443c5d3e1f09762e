import type { Store } from '../store/store.js';

/** Remembers what `make` gives, until the store is refreshed to a commit that changed something. */
export function perGeneration<T>(store: Store, make: () => T): () => T {
  let generation = -1;
  let value: T;
  return () => {
    if (generation !== store.state.generation) {
      value = make();
      generation = store.state.generation;
    }
    return value;
  };
}
