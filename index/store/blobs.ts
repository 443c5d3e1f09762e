import { crc32 } from 'node:zlib';
import type { Environment } from './environment.js';
import { damaged, keyOf, viewOf } from './record.js';

/** Small enough to stay in cache between LMDB's copy and ours, and to fit in freed pages. */
const CHUNK_BYTES = 2 ** 18 - 64;
/** LMDB holds all of a commit in private memory. */
const PART_BYTES = 128 * CHUNK_BYTES;

/** Where a large value lies, and how to check it. Keep this in a record, written in the same transaction. */
export interface BlobRef {
  /** Messages leave out what follows a `#`. */
  name: string;
  bytes: number;
  checksum: number;
}

/** Large values in chunks. Change them only inside `Store.write`. */
export class Blobs {
  private readonly chunks: Environment['blobs'];

  constructor(environment: Environment) {
    this.chunks = environment.blobs;
  }

  /** With `commit`, it is called outside `Store.write`, and hands that a part at a time. */
  put(name: string, bytes: Uint8Array, commit: (write: () => void) => void = (write) => write()): BlobRef {
    // lmdb cannot take its value from shared memory.
    const staging = new Uint8Array(CHUNK_BYTES);
    let checksum = 0;
    for (let part = 0; part < bytes.length; part += PART_BYTES) {
      commit(() => {
        for (let at = part; at < Math.min(bytes.length, part + PART_BYTES); at += CHUNK_BYTES) {
          const chunk = staging.subarray(0, bytes.length - at);
          chunk.set(bytes.subarray(at, at + CHUNK_BYTES));
          checksum = crc32(chunk, checksum);
          this.chunks.putSync(keyOf(`${name}\0${at}`), chunk);
        }
      });
    }
    return { name, bytes: bytes.length, checksum };
  }

  /** Checks a value, and copies it into `target` if one is given. Throws if it is damaged. */
  read({ name, bytes, checksum }: BlobRef, target?: Uint8Array): void {
    const [what] = name.split('#');
    let found = 0;
    for (let at = 0; at < bytes; at += CHUNK_BYTES) {
      const stored = this.chunks.getBinaryFast(keyOf(`${name}\0${at}`));
      if (stored?.length !== Math.min(CHUNK_BYTES, bytes - at))
        throw damaged(`a part of the ${what} is missing`);
      const chunk = viewOf(stored);
      found = crc32(chunk, found);
      target?.set(chunk, at);
    }
    if (found !== checksum) throw damaged(`the ${what} fails its checksum`);
  }

  /** Removes the values whose names pass a test; by default, all. */
  clear(goes: (name: string) => boolean = () => true): void {
    for (const key of [...this.chunks.getKeys()])
      if (goes(key.toString().split('\0')[0])) this.chunks.removeSync(key);
  }
}
