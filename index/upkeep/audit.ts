// Holds every record of one commit against its checksum and against the others.
import { crc32 } from 'node:zlib';
import { bytesOf } from '../../engine/kernels/kernel.js';
import type { JobOptions } from '../progress.js';
import { decodeEntry, encodeTag, type StoredEntry } from '../store/entry.js';
import type { DatabaseName } from '../store/environment.js';
import { damaged, decodeRecord, keyOf, unlessDamaged } from '../store/record.js';
import type { Store } from '../store/store.js';
import type { Problem } from './types.js';

const PROGRESS_STEP = 2000;

export interface Audit {
  /** The id in each slot whose entry and signature are sound. */
  shapes: Map<number, string>;
  brokenSlots: number[];
  /** Sound shapes whose signature ends with a wrong tag. */
  mistagged: number[];
  /** Keys in the database of tables. */
  brokenRecords: Uint8Array[];
  problems: Problem[];
}

/** A database's keys. One that a look-up misses is out of order, and then LMDB cannot remove it either. */
function* keysOf<Key extends number | Uint8Array>(store: Store, name: DatabaseName): Generator<Key> {
  const database = store.environment[name] as unknown as {
    getKeys(): Iterable<Key>;
    doesExist(key: Key): boolean;
  };
  for (const key of database.getKeys()) {
    if (!database.doesExist(key)) throw damaged(`the keys of its ${name} are out of order`);
    yield key;
  }
}

/** The ids by the slot that each points to, or under -1 if that cannot be read. */
function readIds(store: Store): Map<number, Buffer[]> {
  const { ids } = store.environment;
  const keys = new Map<number, Buffer[]>([[-1, []]]);
  for (const key of ids.getKeys()) {
    const record = ids.getBinaryFast(key);
    const slot = (record && unlessDamaged(() => decodeRecord<number>(record, 'an id'))) ?? -1;
    if (!keys.has(slot)) keys.set(slot, []);
    keys.get(slot)!.push(Buffer.from(key));
  }
  return keys;
}

/** An entry that passes its checksum and still cannot be decoded is as lost as one that fails it. */
function readEntry(store: Store, slot: number): StoredEntry | undefined {
  const record = store.environment.entries.getBinaryFast(slot);
  try {
    return record && decodeEntry(record);
  } catch {
    return undefined;
  }
}

function auditShapes(store: Store, audit: Audit, { onProgress }: JobOptions): void {
  const keys = readIds(store);
  const slots = new Set<number>();
  for (const name of ['entries', 'signatures'] as const)
    for (const slot of keysOf<number>(store, name)) slots.add(slot);

  let done = 0;
  for (const slot of slots) {
    if (done++ % PROGRESS_STEP === 0) onProgress?.({ stage: 'checking', done: done - 1, total: slots.size });
    const entry = readEntry(store, slot);
    const words = entry && unlessDamaged(() => store.signature(slot).words);
    const pointing = keys.get(slot) ?? [];
    keys.delete(slot);
    if (entry && words && crc32(bytesOf(words)) === entry.checksum) {
      audit.shapes.set(slot, entry.id);
      const tag = store.lastTag;
      if (tag.length > 0 && Buffer.compare(tag, encodeTag(entry)) !== 0) {
        audit.mistagged.push(slot);
        audit.problems.push({
          part: 'list',
          id: entry.id,
          message: 'the tag of its signature disagrees with its entry',
        });
      }
      if (pointing.length !== 1 || !pointing[0].equals(keyOf(entry.id)))
        audit.problems.push({ part: 'list', id: entry.id, message: 'the list of ids does not lead to it' });
    } else {
      const id = entry?.id ?? pointing[0]?.toString();
      const message = `${id ? 'its' : `in slot ${slot}, the`} ${entry ? 'signature' : 'entry'} is missing or fails its checksum`;
      audit.brokenSlots.push(slot);
      audit.problems.push({ part: 'shape', ...(id && { id }), message });
    }
  }
  for (const [slot, strays] of keys) {
    const message = slot < 0 ? 'its record in the list of ids is damaged' : 'it is listed, but not stored';
    for (const key of strays)
      audit.problems.push({ part: slot < 0 ? 'list' : 'shape', id: key.toString(), message });
  }
}

function auditSlots(store: Store, audit: Audit): void {
  const report = (message: string): void => void audit.problems.push({ part: 'list', message });
  const { count, slots, generation } = store.state;
  const used = new Set([...audit.shapes.keys(), ...audit.brokenSlots]);
  if (used.size !== count) report(`${used.size} shapes are stored; the count says ${count}`);

  const { free: list } = store.environment;
  const free = [...list.getKeys()];
  const isFree = (slot: number): boolean => slot < slots && !used.has(slot) && list.doesExist(slot);
  if (
    new Set(free).size !== slots - used.size ||
    !free.every(isFree) ||
    [...used].some((slot) => slot >= slots)
  )
    report('the list of free slots disagrees with the shapes');

  const stamps = unlessDamaged(() => store.stamps);
  if (!stamps) report('the stamps are missing or fail their checksum');
  else if (stamps.some((stamp, slot) => stamp > generation || (stamp !== 0) !== used.has(slot)))
    report('the stamps disagree with the shapes');
}

function auditTables(store: Store, audit: Audit): void {
  for (const key of keysOf<Buffer>(store, 'records')) {
    const [name] = key.toString().split('\0');
    const record = store.environment.records.getBinaryFast(key)!;
    const row = unlessDamaged(() => decodeRecord<[string, unknown]>(record, 'a record'));
    if (row && keyOf(`${name}\0${row[0]}`).equals(key)) continue;
    audit.brokenRecords.push(key);
    const message = `a record of the ${name} table is damaged`;
    audit.problems.push({ part: name === 'filter' ? 'filter' : 'table', message });
  }
}

/** Checks all but the filter. It never waits, so all that it reads is of one commit. */
export function auditStore(store: Store, job: JobOptions = {}): Audit {
  const audit: Audit = { shapes: new Map(), brokenSlots: [], mistagged: [], brokenRecords: [], problems: [] };
  auditShapes(store, audit, job);
  auditSlots(store, audit);
  auditTables(store, audit);
  return audit;
}
