import { crc32 } from 'node:zlib';
import type { Environment } from './environment.js';
import { damaged, keyOf, viewOf } from './record.js';

/** Small enough to stay in cache between LMDB's copy and ours, and to fit in freed pages. */
const CHUNK_BYTES = 2 ** 18 - 64;

/** Where a large value lies, and how to check it. Keep this in a record, written in the same transaction. */
export interface BlobRef {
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

  put(name: string, bytes: Uint8Array): BlobRef {
    // lmdb cannot take its value from shared memory.
    const staging = new Uint8Array(CHUNK_BYTES);
    let checksum = 0;
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const chunk = staging.subarray(0, bytes.length - at);
      chunk.set(bytes.subarray(at, at + CHUNK_BYTES));
      checksum = crc32(chunk, checksum);
      this.chunks.putSync(keyOf(`${name}\0${at}`), chunk);
    }
    return { name, bytes: bytes.length, checksum };
  }

  /** Checks a value, and copies it into `target` if one is given. Throws if it is damaged. */
  read({ name, bytes, checksum }: BlobRef, target?: Uint8Array): void {
    let found = 0;
    for (let at = 0; at < bytes; at += CHUNK_BYTES) {
      const stored = this.chunks.getBinaryFast(keyOf(`${name}\0${at}`));
      if (stored?.length !== Math.min(CHUNK_BYTES, bytes - at))
        throw damaged(`a part of the ${name} is missing`);
      const chunk = viewOf(stored);
      found = crc32(chunk, found);
      target?.set(chunk, at);
    }
    if (found !== checksum) throw damaged(`the ${name} fails its checksum`);
  }

  clear(): void {
    for (const key of [...this.chunks.getKeys()]) this.chunks.removeSync(key);
  }
}
