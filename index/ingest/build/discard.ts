import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DATA_FILE, LOCK_FILE } from '../../store/location.js';
import type { Store } from '../../store/store.js';

/** Each open store, in any process, holds a line in LMDB's table of readers, which begins with its pid. */
function isOpenElsewhere(store: Store): boolean {
  return (store.environment.root.readerList().match(/^\s*\d+ /gm) ?? []).length > 1;
}

/** Closes a store, and deletes its files if it holds no shape and nobody else has it open. */
export async function discardIfUnused(store: Store): Promise<void> {
  const deleteFiles = (): void => {
    for (const name of [DATA_FILE, LOCK_FILE]) rmSync(join(store.path, name), { force: true });
  };
  // Windows deletes no file that is open, which is its own guard.
  const closeFirst = process.platform === 'win32';
  let unused: boolean;
  try {
    // Under the writers' lock, so that no commit can fall between the look and the deletion.
    unused = store.write(() => {
      if (store.state.count > 0 || isOpenElsewhere(store)) return false;
      if (!closeFirst) deleteFiles();
      return true;
    });
  } finally {
    await store.close();
  }
  if (unused && closeFirst) deleteFiles();
}
