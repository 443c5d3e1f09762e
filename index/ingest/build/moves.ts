import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { hasLeft, statsOf, versionOf } from '../files/versions.js';
import { nameOf, type Source } from '../source.js';
import type { FileEntry, Ledger } from './ledger.js';

/** Far more than a commit holds, so that a shape is renamed in the index before its claim is forgotten. */
const CONTENTS_KEPT = 20_000;

async function hasMovedAway({ path, member, version }: Source): Promise<boolean> {
  if (hasLeft(path)) return true;
  const stats = statsOf(path);
  if (member === undefined || !stats || versionOf(stats) === version) return false;
  const { directoryOf } = await import('../files/archive.js');
  return directoryOf(path, versionOf(stats)).then(
    (directory) => !directory.has(member),
    () => false,
  );
}

/** Shapes of one content whose files have left, by id and by the file's name. */
interface Departed {
  byId: Map<string, FileEntry>;
  byName: Map<string, Set<string>>;
}

/** Finds the shape that a new file was indexed as before it was renamed or moved. */
export class Moves {
  private readonly ledger: Ledger;
  /** By content. Kept, since a collection may hold thousands of copies of one file. */
  private readonly departed: LRUCache<string, Promise<Departed>> = new LRUCache({ max: CONTENTS_KEPT });

  constructor(ledger: Ledger) {
    this.ledger = ledger;
  }

  /** Gives each shape once. Among copies, the one with the same inode is preferred, then the same name. */
  async claim(id: string, source: Source, inode: number): Promise<FileEntry | undefined> {
    const { contentHash, member } = source;
    if (!this.departed.has(contentHash)) this.departed.set(contentHash, this.find(contentHash));
    const { byId, byName } = await this.departed.get(contentHash)!;
    const sameInode = this.ledger.pathsOf(inode).map((path) => nameOf({ path, member }));
    const [sameName] = byName.get(basename(id)) ?? [];
    const [any] = byId.keys();
    const entry = byId.get(sameInode.find((each) => byId.has(each)) ?? sameName ?? any);
    if (!entry) return undefined;
    byId.delete(entry.id);
    const namesakes = byName.get(basename(entry.id))!;
    namesakes.delete(entry.id);
    if (namesakes.size === 0) byName.delete(basename(entry.id));
    return entry;
  }

  private async find(contentHash: string): Promise<Departed> {
    const departed: Departed = { byId: new Map(), byName: new Map() };
    for (const entry of this.ledger.entriesOf(contentHash)) {
      if (!(await hasMovedAway(entry.source))) continue;
      const name = basename(entry.id);
      departed.byId.set(entry.id, entry);
      departed.byName.set(name, (departed.byName.get(name) ?? new Set<string>()).add(entry.id));
    }
    return departed;
  }
}
