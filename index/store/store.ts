import { resolve } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { layoutOf } from '../../engine/layout.js';
import type { Matching, Profile } from '../../engine/profile.js';
import type { Signature } from '../../engine/signature.js';
import { Blobs } from './blobs.js';
import { decodeEntry, decodeLabel, type Label, type StoredEntry } from './entry.js';
import { openEnvironment, transact, type Access, type Environment } from './environment.js';
import { readHeader } from './header.js';
import { damaged, decodeRecord, keyOf, unlessDamaged, viewOf } from './record.js';
import { readStamps } from './stamps.js';
import { Table } from './table.js';
import { Writer } from './writer.js';

export interface State {
  /** Rises with each commit that changes what a search can return. */
  generation: number;
  count: number;
  /** Shapes have slots from 0 to `slots - 1`; removals leave some of them free. */
  slots: number;
  defaults: Matching;
  /** Set for good once any shape has metadata. */
  annotated?: true;
}

/**
 * The shapes of one index, in LMDB.
 *
 * Call `refresh` first, and every read up to the next `await` sees one commit. A slot means nothing beyond that.
 */
export class Store {
  readonly path: string;
  readonly readOnly: boolean;
  readonly profile: Profile;
  readonly blobs: Blobs;
  state: State;

  private opened: Environment | undefined;
  private readonly states: Table<State>;
  private lastRead: { stored: Uint8Array; view: Uint8Array; buffer: ArrayBufferLike } | undefined;
  private knownStamps: Uint32Array | undefined;

  constructor(path: string, access: Access) {
    this.path = resolve(path);
    this.readOnly = access === 'read';
    const environment = (this.opened = openEnvironment(this.path, access));
    try {
      this.blobs = new Blobs(environment);
      this.states = this.table('state');
      this.profile = readHeader(environment).profile;
      this.state = this.readState();
    } catch (error) {
      void this.close();
      throw error;
    }
  }

  get environment(): Environment {
    if (!this.opened) throw new OctomatchError('INDEX_CLOSED', `the index ${this.path} is closed`);
    return this.opened;
  }

  /** Moves reads to the newest commit of any process. */
  refresh(): this {
    this.environment.root.resetReadTxn();
    return this.adopt(this.readState());
  }

  /** Each slot's stamp; see `stamps.ts`. The array is the same object for as long as the generation is. */
  get stamps(): Uint32Array {
    return (this.knownStamps ??= readStamps(this.environment, this.state.slots));
  }

  slotOf(id: string): number | undefined {
    const record = id === '' ? undefined : this.environment.ids.getBinaryFast(keyOf(id));
    return record && decodeRecord<number>(record, 'an id');
  }

  /** Slots in the order of their ids. */
  slotsById(range: { offset?: number; limit?: number } = {}): Iterable<number> {
    return this.environment.ids.getRange(range).map(({ value }) => decodeRecord<number>(value, 'an id'));
  }

  entry(slot: number): StoredEntry {
    return decodeEntry(this.entryRecord(slot));
  }

  label(slot: number): Label {
    return decodeLabel(this.entryRecord(slot));
  }

  /** Every slot in use, with its label. */
  labels(): Iterable<[number, Label]> {
    return this.environment.entries.getRange().map(({ key, value }) => [key, decodeLabel(value)]);
  }

  /** Every slot in use, with its entry. */
  entries(): Iterable<[number, StoredEntry]> {
    return this.environment.entries.getRange().map(({ key, value }) => [key, decodeEntry(value)]);
  }

  /** Copies a signature's bytes into `target`, which has their exact size. */
  readSignature(slot: number, target: Uint8Array): void {
    const stored = this.environment.signatures.getBinaryFast(slot);
    if (!stored || stored.length < target.length)
      throw damaged(`the signature in slot ${slot} is missing or cut short`);
    // lmdb hands out the same buffer each time, and a view of it costs as much to make as a small copy.
    if (this.lastRead?.stored !== stored)
      this.lastRead = { stored, view: viewOf(stored).subarray(0, target.length), buffer: stored.buffer };
    target.set(this.lastRead.view);
  }

  /** Directly after a signature was read: the tag that follows it, which may be empty. */
  get lastTag(): Uint8Array {
    const { stored, view, buffer } = this.lastRead!;
    return Buffer.from(buffer, view.byteOffset + view.length, stored.length - view.length);
  }

  /** Directly after a signature was read: its shape's label, if the tag is sound and tells all of it. */
  taggedLabel(): Label | undefined {
    const tag = this.lastTag;
    return this.state.annotated || tag.length === 0 ? undefined : unlessDamaged(() => decodeLabel(tag));
  }

  signature(slot: number): Signature {
    const layout = layoutOf(this.profile);
    const words = new Uint16Array(layout.words);
    this.readSignature(slot, bytesOf(words));
    return { recipe: layout.recipe, words };
  }

  table<Value>(name: string): Table<Value> {
    return new Table(this.environment, name);
  }

  /**
   * Runs `change` as one durable transaction on the newest commit. If it throws, nothing changes.
   * Inside it, `state` and `stamps` stay those of the commit before.
   */
  write<T>(change: (writer: Writer) => T): T {
    if (this.readOnly)
      throw new OctomatchError('INDEX_READ_ONLY', `the index ${this.path} is open for reading only`);
    const result = transact(this.environment, () => {
      const writer = new Writer(this, this.adopt(this.readState()).state);
      // Wrapped, since lmdb takes some return values as a request to abort or to wait.
      const wrapped = [change(writer)];
      const state = writer.finish();
      if (state) this.states.set('', state);
      return wrapped;
    });
    this.refresh();
    return result[0];
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.root.close();
  }

  private entryRecord(slot: number): Uint8Array {
    const record = this.environment.entries.getBinaryFast(slot);
    if (!record) throw damaged(`the entry in slot ${slot} is missing`);
    return record;
  }

  private adopt(state: State): this {
    if (state.generation !== this.state.generation) this.knownStamps = undefined;
    this.state = state;
    return this;
  }

  private readState(): State {
    const state = this.states.get('');
    if (!state) throw damaged('its state is missing');
    return state;
  }
}
