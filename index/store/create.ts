// A store is made in a draft folder and then linked into place, so a data file under its own name is whole.
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Profile } from '../../engine/profile.js';
import { checkLocal, explain } from './disk.js';
import { createEnvironment, transact, type Environment } from './environment.js';
import { writeHeader } from './header.js';
import { checkVacant, DATA_FILE, DRAFT } from './location.js';
import type { State } from './store.js';
import { Table } from './table.js';

const ABANDONED_MS = 600_000;

/** Makes a folder's list of names survive a power cut. Windows cannot open a folder. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EINVAL') throw error;
  } finally {
    closeSync(folder);
  }
}

function publish(draft: string, path: string): void {
  const [from, to] = [join(draft, DATA_FILE), join(path, DATA_FILE)];
  try {
    linkSync(from, to);
  } catch {
    // Either another process came first, or the file system has no hard links, as FAT has none.
    checkVacant(path);
    renameSync(from, to);
  }
  syncFolder(path);
  syncFolder(dirname(path));
}

/** Makes a store in a new or empty folder, with what `fill` commits. It never replaces one. */
export async function createStore(
  path: string,
  fill: (draft: Environment) => void | Promise<void>,
): Promise<void> {
  try {
    checkVacant(path);
    const draft = join(path, `draft-${randomUUID()}`);
    mkdirSync(draft, { recursive: true });
    try {
      const environment = createEnvironment(draft);
      try {
        await fill(environment);
      } finally {
        await environment.root.close();
      }
      publish(draft, path);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  } catch (error) {
    throw explain(error, path, 'write');
  }
}

export async function createEmptyStore(path: string, profile: Profile): Promise<void> {
  checkLocal(path);
  await createStore(path, (draft) =>
    transact(draft, () => {
      writeHeader(draft, profile);
      const defaults = { parts: profile.parts, localWeight: profile.localWeight };
      new Table<State>(draft, 'state').set('', { generation: 0, count: 0, slots: 0, defaults });
    }),
  );
}

/** Clears away what a killed `createStore` left beside an index. A rival's draft is only seconds old. */
export function removeDrafts(path: string): void {
  for (const name of readdirSync(path).filter((name) => DRAFT.test(name))) {
    const modified = statSync(join(path, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > ABANDONED_MS) rmSync(join(path, name), { recursive: true, force: true });
  }
}
