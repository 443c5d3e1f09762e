import type { Entry } from '../../store/entry.js';
import type { Store } from '../../store/store.js';
import type { Table } from '../../store/table.js';
import type { Writer } from '../../store/writer.js';
import type { Failure } from '../failure.js';
import type { Members } from '../files/members.js';
import type { FileRef, Source, Versions } from '../source.js';

/** Several devices use the same inode numbers, and a number is used again once its file is gone. */
const PATHS_PER_INODE = 8;

/** A failure, with all that it may depend on. */
export type KnownFailure = Failure & Versions & FileRef & { timeoutSeconds?: number };

export type FileEntry = Entry & { source: Source };

/**
 * What builds remember beside the shapes, so that each file costs a few look-ups however large the index is.
 * Other ways of removing a shape know nothing of it, so every record is a hint, to be checked against the entry.
 * Change it only inside `Store.write`.
 */
export class Ledger {
  /** By id. */
  readonly failures: Table<KnownFailure>;
  /** By path. */
  readonly archives: Table<{ version: string; members: Members }>;

  private readonly store: Store;
  private readonly sizes: Table<true>;
  private readonly inodes: Table<string[]>;

  constructor(store: Store) {
    this.store = store;
    this.failures = store.table('failures');
    this.archives = store.table('archives');
    this.sizes = store.table('sizes');
    this.inodes = store.table('inodes');
  }

  entryOf(id: string): Entry | undefined {
    const slot = this.store.slotOf(id);
    return slot === undefined ? undefined : this.store.entry(slot);
  }

  /** If no model of this size was ever built, a new file cannot be one that moved. */
  knowsSize(bytes: number): boolean {
    return this.sizes.get(String(bytes)) !== undefined;
  }

  /** Paths at which a file of this inode number was found. */
  pathsOf(inode: number): string[] {
    return this.inodes.get(String(inode)) ?? [];
  }

  /** The built shapes that have this content. */
  entriesOf(contentHash: string): FileEntry[] {
    const ids = [...this.idsByContent(contentHash).entries()].map(([id]) => id);
    return ids
      .map((id) => this.entryOf(id))
      .filter(
        (entry): entry is FileEntry =>
          entry?.source?.built === true && entry.source.contentHash === contentHash,
      );
  }

  noteInode(inode: number, path: string): void {
    const paths = this.pathsOf(inode);
    if (!paths.includes(path)) this.inodes.set(String(inode), [path, ...paths].slice(0, PATHS_PER_INODE));
  }

  note({ id, source }: FileEntry): void {
    this.idsByContent(source.contentHash).set(id, true);
    if (!this.knowsSize(source.bytes)) this.sizes.set(String(source.bytes), true);
  }

  /** Call before an entry is replaced, renamed or removed. */
  unnote({ id, source }: Entry): void {
    if (source) this.idsByContent(source.contentHash).delete(id);
  }

  remove(writer: Writer, entry: FileEntry): void {
    this.unnote(entry);
    this.failures.delete(entry.id);
    this.archives.delete(entry.source.path);
    writer.remove(entry.id);
  }

  private idsByContent(contentHash: string): Table<true> {
    return this.store.table(`content ${contentHash}`);
  }
}
