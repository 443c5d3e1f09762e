// Reads LMDB's file with plain reads. LMDB maps it and trusts every byte, so a file that is cut short or
// damaged would end the process with a signal. The offsets are those of mdb.c, data version 2, on 64 bits.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { damaged } from './record.js';

const MAGIC = 0xbeefc0de;
const DATA_VERSION = 2;
const PAGE = { flags: 18, pointerBytes: 20, body: 24 };
const META = { magic: 24, version: 28, pageBytes: 48, free: 88, main: 136, last: 144, commit: 152, end: 160 };
/** Where data version 1, which other programs write, has its magic number. */
const OLD_MAGIC = 16;
const NODE = { flags: 4, keyBytes: 6, key: 8 };
const [BRANCH, LEAF] = [1, 2];
const [OVERFLOWS, IS_DATABASE] = [1, 2];
/** Where the record of a named database has its root, and that of a large value its length in pages. */
const [DATABASE_ROOT, OVERFLOW_PAGES] = [40, 16];
const NO_PAGE = -1;

/** Told of each run of pages that a walk reaches. */
export type Claim = (first: number, count: number) => void;

const ignore: Claim = () => {};

interface Leaf {
  key: Buffer;
  /** The root page, if the value is a named database. */
  root?: number;
  value(): Buffer;
}

const wordAt = (bytes: Buffer, at: number): number => Number(bytes.readBigInt64LE(at));

/** The pages of the newest commit. */
export class Pages {
  readonly pageBytes: number;
  /** How many pages the commit has allotted. LMDB may not have written the last ones, if they are free. */
  readonly count: number;
  readonly fileBytes: number;
  private readonly file: number;
  private readonly meta: Buffer;

  private constructor(file: number, metas: Buffer[]) {
    this.file = file;
    this.meta = metas[Number(wordAt(metas[1], META.commit) > wordAt(metas[0], META.commit))];
    this.pageBytes = metas[0].readUInt32LE(META.pageBytes);
    this.count = wordAt(this.meta, META.last) + 1;
    // Taken after the meta pages, since a commit writes those last.
    this.fileBytes = fstatSync(file).size;
  }

  /**
   * Gives what `use` makes of a file's pages, or nothing if another kind of LMDB wrote it. No lock is held, so
   * later commits may reuse pages under `use`. Its failure counts only if there was no such commit.
   */
  static read<T>(path: string, use: (pages: Pages) => T): T | undefined {
    const file = openSync(path, 'r');
    try {
      for (;;) {
        const metas = readMetas(file);
        if (!metas) return undefined;
        try {
          return use(new Pages(file, metas));
        } catch (error) {
          if (readMetas(file)?.every((meta, i) => meta.equals(metas[i]))) throw error;
        }
      }
    } finally {
      closeSync(file);
    }
  }

  /** Whether the file ends before the last allotted page does. */
  get isShort(): boolean {
    return this.fileBytes < this.count * this.pageBytes;
  }

  /** The name of each database, and a check of the pages that lead to its first key. */
  *databases(): Generator<{ name: string; probe(): void }> {
    for (const { key, root } of this.leaves(wordAt(this.meta, META.main), ignore)) {
      if (root === undefined) continue;
      yield { name: key.toString().replace(/\0$/, ''), probe: () => void this.leaves(root, ignore).next() };
    }
  }

  /** Visits every page that holds data. Throws if one is malformed or lies past the end of the file. */
  walkData(claim: Claim = ignore, tree: number = wordAt(this.meta, META.main)): void {
    for (const { root } of this.leaves(tree, claim)) if (root !== undefined) this.walkData(claim, root);
  }

  /** Visits the pages of the free list, and those that it lists. */
  walkFree(claim: Claim): void {
    for (const leaf of this.leaves(wordAt(this.meta, META.free), claim)) {
      // A count, then gaps (0), single pages, and runs, each as its negated length and its first page.
      const list = leaf.value();
      const words = wordAt(list, 0);
      if (8 * words >= list.length) throw damaged('a list of free pages is malformed');
      for (let i = 1; i <= words; i++) {
        const word = wordAt(list, 8 * i);
        if (word > 0) claim(word, 1);
        else if (word < 0 && i < words) claim(wordAt(list, 8 * ++i), -word);
      }
    }
  }

  private *leaves(number: number, claim: Claim, depth: number = 0): Generator<Leaf> {
    if (number === NO_PAGE) return;
    const malformed = (): Error => damaged(`page ${number} of the store is malformed`);
    const page = this.bytesOf(number, 1);
    const kind = page.readUInt16LE(PAGE.flags) & 0xff;
    const end = PAGE.body + page.readUInt16LE(PAGE.pointerBytes);
    const isTree = kind === BRANCH || kind === LEAF;
    if (wordAt(page, 0) !== number || !isTree || end >= page.length || depth > 32) throw malformed();
    claim(number, 1);
    for (let pointer = PAGE.body; pointer < end; pointer += 2) {
      const node = page.subarray(PAGE.body + page.readUInt16LE(pointer));
      if (node.length < NODE.key || node.length > page.length - end) throw malformed();
      const keyEnd = NODE.key + node.readUInt16LE(NODE.keyBytes);
      if (keyEnd > node.length) throw malformed();
      if (kind === BRANCH) {
        yield* this.leaves(node.readUIntLE(0, 6), claim, depth + 1);
        continue;
      }
      const [size, flags] = [node.readUInt32LE(0), node.readUInt16LE(NODE.flags)];
      const [key, data] = [node.subarray(NODE.key, keyEnd), node.subarray(keyEnd)];
      if (flags === OVERFLOWS && data.length >= OVERFLOW_PAGES + 8) {
        const [first, count] = [wordAt(data, 0), wordAt(data, OVERFLOW_PAGES)];
        if (PAGE.body + size > count * this.pageBytes) throw malformed();
        this.checkRun(first, count);
        claim(first, count);
        yield { key, value: () => this.bytesOf(first, count).subarray(PAGE.body, PAGE.body + size) };
      } else if ((flags === 0 || (flags === IS_DATABASE && size > DATABASE_ROOT)) && size <= data.length) {
        yield {
          key,
          root: flags ? wordAt(data, DATABASE_ROOT) : undefined,
          value: () => data.subarray(0, size),
        };
      } else {
        throw malformed();
      }
    }
  }

  private checkRun(first: number, count: number): void {
    if (first < 2 || first + count > this.count) throw damaged(`the store has no page ${first}`);
    if ((first + count) * this.pageBytes > this.fileBytes)
      throw cutShort(this.fileBytes, this.count * this.pageBytes);
  }

  private bytesOf(first: number, count: number): Buffer {
    this.checkRun(first, count);
    return readAt(this.file, first * this.pageBytes, count * this.pageBytes);
  }
}

function cutShort(found: number, expected: number | string): Error {
  return damaged(`the store is cut short: it has ${found} bytes; expected ${expected}`);
}

function readAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (readSync(file, bytes, 0, length, position) === length) return bytes;
  throw cutShort(fstatSync(file).size, `at least ${position + length}`);
}

/** The two meta pages, which commits write in turn. */
function readMetas(file: number): Buffer[] | undefined {
  const first = readAt(file, 0, META.end);
  if (first.readUInt32LE(OLD_MAGIC) === MAGIC) return undefined;
  const pageBytes = first.readUInt32LE(META.pageBytes);
  const check = (meta: Buffer): Buffer => {
    const isMeta =
      meta.readUInt32LE(META.magic) === MAGIC &&
      meta.readUInt16LE(META.version) === DATA_VERSION &&
      meta.readUInt32LE(META.pageBytes) === pageBytes;
    if (isMeta && pageBytes >= 512 && pageBytes <= 65536) return meta;
    throw damaged('the store does not begin as an LMDB file does');
  };
  return [check(first), check(readAt(file, pageBytes, META.end))];
}
