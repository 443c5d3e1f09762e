// Opens the LMDB environment and its named databases.
import { existsSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { openAsClass, type Database, type RootDatabase } from 'lmdb';
import { OctomatchError } from '../../engine/errors.js';
import { checkLocal, checkRoom, explain } from './disk.js';
import { readHeader } from './header.js';
import { checkStore, DATA_FILE, isWritable, LOCK_FILE } from './location.js';
import { Pages } from './pages.js';
import { damaged } from './record.js';

/** Every value is raw bytes, since lmdb's default encoding corrupts typed arrays. */
export interface Environment {
  path: string;
  /** Of the file that was opened. */
  inode: number;
  /** @internal */
  root: RootDatabase;
  /** @internal Small records, under a table's name and a key. */
  records: Database<Uint8Array, Uint8Array>;
  /** @internal Large values, in chunks. */
  blobs: Database<Uint8Array, Uint8Array>;
  /** @internal The slot of each id. */
  ids: Database<Uint8Array, Uint8Array>;
  /** @internal */
  entries: Database<Uint8Array, number>;
  /** @internal */
  signatures: Database<Uint8Array, number>;
  /** @internal For each slot, the generation that wrote its signature, in chunks. */
  stamps: Database<Uint8Array, number>;
  /** @internal Slots that a removal left, to be used again. */
  free: Database<Uint8Array, number>;
}

const KEY_ENCODINGS = {
  records: 'binary',
  blobs: 'binary',
  ids: 'binary',
  entries: 'uint32',
  signatures: 'uint32',
  stamps: 'uint32',
  free: 'uint32',
} as const;

export type DatabaseName = keyof typeof KEY_ENCODINGS;
export const DATABASES = Object.keys(KEY_ENCODINGS) as DatabaseName[];

export type Access = 'write' | 'read';

/** Threads, over all processes. LMDB's default of 126 is few for batches on many cores. */
const MOST_READERS = 1024;

/** The class that lmdb makes for each environment, whose typings leave out these parts. */
interface StoreClass {
  new (name: null, options: object): RootDatabase;
  prototype: { transactionSync: unknown };
}

function inReadTransaction(this: { resetReadTxn(): void; ensureReadTxn(): void }, use: () => void): void {
  this.resetReadTxn();
  this.ensureReadTxn();
  use();
}

/**
 * All handles in a process share one native environment, with the flags of the first. So a reader too opens it
 * writable if it can, or no writer could follow. lmdb would then find each database inside a write
 * transaction, and so wait for other writers. It is lent a read transaction instead, as in its read-only mode.
 */
function connect(path: string, mode: 'create' | 'writable' | 'read-only'): Environment {
  if (mode !== 'read-only' && !existsSync(join(path, LOCK_FILE))) checkRoom(path);
  const file = join(path, DATA_FILE);
  const create = mode === 'create';
  const Root = openAsClass({
    path,
    noSubdir: false,
    readOnly: mode === 'read-only',
    overlappingSync: false,
    maxReaders: MOST_READERS,
  }) as unknown as StoreClass;
  const { transactionSync } = Root.prototype;
  if (!create) Root.prototype.transactionSync = inReadTransaction;
  const root = new Root(null, { isRoot: true, encoding: 'binary', create });
  try {
    // Each database is created in a commit of its own. That also starts the free list, without which lmdb
    // crashes when a large commit overwrites or removes the one before.
    const databases = DATABASES.map((name) => {
      const options = { name, encoding: 'binary', keyEncoding: KEY_ENCODINGS[name], create } as const;
      return [name, root.openDB(options)];
    });
    Root.prototype.transactionSync = transactionSync;
    const environment: Environment = {
      path,
      inode: statSync(file).ino,
      root,
      ...Object.fromEntries(databases),
    };
    // A newer format may have other databases, so its refusal comes first.
    if (!create) readHeader(environment);
    const missing = DATABASES.find((name) => !environment[name]);
    if (missing) throw damaged(`its database of ${missing} is missing`);
    return environment;
  } catch (error) {
    void root.close();
    throw error;
  }
}

/** Makes the databases in an empty folder that no other process knows of. */
export const createEnvironment = (path: string): Environment => connect(path, 'create');

export function openEnvironment(path: string, access: Access): Environment {
  try {
    checkStore(path);
    const writable = isWritable(path);
    if (access === 'write') {
      checkLocal(path);
      if (!writable)
        throw new OctomatchError('INDEX_READ_ONLY', `the files of the index ${path} are read-only`);
    }
    return connect(path, writable ? 'writable' : 'read-only');
  } catch (error) {
    throw explain(error, path, 'read');
  }
}

/** LMDB leaves free pages at the end unwritten. With them in place, opening can go by the file's size. */
function padFile({ path, root }: Environment): void {
  const file = join(path, DATA_FILE);
  const wanted = (): number | false | undefined =>
    Pages.read(file, (pages) => pages.isShort && pages.count * pages.pageBytes);
  try {
    if (!wanted()) return;
    // Under the writers' lock, so that the file cannot have grown past this size.
    root.transactionSync(() => {
      const bytes = wanted();
      if (bytes) truncateSync(file, bytes);
    });
  } catch {
    // The commit stands, and a short file only opens more slowly.
  }
}

/** Runs `change` as one durable transaction, which a throw rolls back. Other writers wait their turn. */
export function transact<T>(environment: Environment, change: () => T): T {
  const { path, inode, root } = environment;
  try {
    // A reader that was killed would keep every later page from being used again.
    root.readerCheck();
    const result = root.transactionSync(() => {
      if (statSync(join(path, DATA_FILE), { throwIfNoEntry: false })?.ino !== inode)
        throw new OctomatchError('NOT_AN_INDEX', `the index ${path} was moved or deleted while it was open`);
      return change();
    });
    padFile(environment);
    return result;
  } catch (error) {
    throw explain(error, path, 'write');
  }
}
