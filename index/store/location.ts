// What a path must be to hold an index. Nothing here changes it.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { Pages } from './pages.js';

export const DATA_FILE = 'data.mdb';
export const LOCK_FILE = 'lock.mdb';
/** The folder in which a store is made, before it takes its place. */
export const DRAFT = /^draft-[\da-f-]{36}$/;

/** Every format version has these databases, and so they tell an index from another program's LMDB. */
const HALLMARKS = ['records', 'signatures'];
/** What the system puts in a folder that its owner would call empty. */
const CLUTTER = ['lost+found', '.DS_Store', 'Thumbs.db', 'desktop.ini'];

/** Whether there is a store at `path`. It may yet prove damaged, or another program's. */
export function holdsIndex(path: string): boolean {
  return existsSync(join(path, DATA_FILE));
}

export function isWritable(path: string): boolean {
  try {
    for (const name of [DATA_FILE, existsSync(join(path, LOCK_FILE)) ? LOCK_FILE : '.'])
      accessSync(join(path, name), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function notAnIndex(path: string, why: string): OctomatchError {
  return new OctomatchError('NOT_AN_INDEX', `${path} is not an Octomatch index: ${why}`);
}

/** Throws unless `path` holds a store of ours that LMDB can safely map. This reads a few pages. */
export function checkStore(path: string): void {
  if (!existsSync(path)) throw notAnIndex(path, 'it does not exist');
  if (!statSync(path).isDirectory()) throw notAnIndex(path, 'it is a file; expected a folder');
  const file = join(path, DATA_FILE);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw notAnIndex(path, `it has no ${DATA_FILE}`);
  const foreign = (): Error => notAnIndex(path, 'it holds the LMDB store of another program');
  const isOurs = Pages.read(file, (pages) => {
    const databases = [...pages.databases()];
    // Thrown here, so that it is tried again if a commit has reused the page of the names.
    if (!HALLMARKS.every((hallmark) => databases.some(({ name }) => name === hallmark))) throw foreign();
    // A short file is sound if all that it lacks is free pages.
    if (pages.isShort) pages.walkData();
    else for (const { probe } of databases) probe();
    return true;
  });
  if (!isOurs) throw foreign();
}

/** Throws unless `path` is missing or an empty folder. What a killed `createStore` left does not count. */
export function checkVacant(path: string): void {
  if (!existsSync(path)) return;
  if (!statSync(path).isDirectory()) throw notAnIndex(path, 'it is a file; expected a new or empty folder');
  const names = readdirSync(path);
  if (holdsIndex(path)) {
    checkStore(path);
    throw new OctomatchError('INDEX_EXISTS', `${path} already holds an index`);
  }
  const other = names.find((name) => name !== LOCK_FILE && !DRAFT.test(name) && !CLUTTER.includes(name));
  if (other !== undefined)
    throw notAnIndex(path, `it holds ${JSON.stringify(other)}; expected a new or empty folder`);
}
