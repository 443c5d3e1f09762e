// Opens the LMDB environment and its named databases.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { open, type Database, type RootDatabase } from 'lmdb';
import { OctomatchError } from '../../engine/errors.js';

type ByName = Database<Uint8Array, Uint8Array>;
type BySlot = Database<Uint8Array, number>;

/** Every value is raw bytes, since lmdb's default encoding corrupts typed arrays. */
export interface Environment {
  root: RootDatabase;
  /** Small records, under a table's name and a key. */
  records: ByName;
  /** Large values, in chunks. */
  blobs: ByName;
  /** The slot of each id. */
  ids: ByName;
  entries: BySlot;
  globals: BySlot;
  fragments: BySlot;
  /** For each slot, the generation that wrote its signature, in chunks. */
  stamps: BySlot;
  /** Slots that a removal left, to be used again. */
  free: BySlot;
}

export type Access = 'create' | 'write' | 'read';

export function holdsIndex(path: string): boolean {
  return existsSync(join(path, 'data.mdb'));
}

export function openEnvironment(path: string, access: Access): Environment {
  if (access !== 'create' && !holdsIndex(path)) {
    throw new OctomatchError('NOT_AN_INDEX', `${path} is not an Octomatch index`);
  }
  const root = open({ path, noSubdir: false, readOnly: access === 'read', overlappingSync: false });
  const byName = (name: string): ByName => root.openDB({ name, encoding: 'binary', keyEncoding: 'binary' });
  const bySlot = (name: string): BySlot => root.openDB({ name, encoding: 'binary', keyEncoding: 'uint32' });
  return {
    root,
    records: byName('records'),
    blobs: byName('blobs'),
    ids: byName('ids'),
    entries: bySlot('entries'),
    globals: bySlot('globals'),
    fragments: bySlot('fragments'),
    stamps: bySlot('stamps'),
    free: bySlot('free'),
  };
}

/** Runs `change` as one durable transaction, which a throw rolls back. Other writers wait their turn. */
export function transact<T>({ root }: Environment, change: () => T): T {
  return root.transactionSync(change);
}
