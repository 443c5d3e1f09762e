// A record is a CRC-32 and a MessagePack value. LMDB itself does not notice flipped bits.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Packr } from 'msgpackr';
import { OctomatchError } from '../../engine/errors.js';

export const CHECKSUM_BYTES = 4;
/** LMDB keys hold 1,978 bytes. */
const LONGEST_PLAIN_KEY = 1900;

const packr = new Packr({ useRecords: false, variableMapSize: true });

/** How the message of every INDEX_DAMAGED begins. */
export const DAMAGED = 'the index is damaged: ';

export function damaged(what: string): OctomatchError {
  return new OctomatchError('INDEX_DAMAGED', DAMAGED + what);
}

/** Gives what `read` does, or nothing if it meets damage. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof OctomatchError && error.code === 'INDEX_DAMAGED') return undefined;
    throw error;
  }
}

/** `head` is bytes to put before the value, for a reader that can then do without decoding it. */
export function encodeRecord(value: unknown, head: Uint8Array = new Uint8Array(0)): Uint8Array {
  const record = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), head, packr.pack(value)]);
  record.writeUInt32LE(crc32(record.subarray(CHECKSUM_BYTES)));
  return record;
}

/** Throws if a record is damaged. It may be lmdb's shared buffer, whose `length` alone is right. */
export function checkRecord(record: Uint8Array, what: string): void {
  const stored = (record[0] | (record[1] << 8) | (record[2] << 16) | (record[3] << 24)) >>> 0;
  if (record.length <= CHECKSUM_BYTES || stored !== crc32(viewOf(record, CHECKSUM_BYTES))) {
    throw damaged(`${what} fails its checksum`);
  }
}

/** The value of a record that has been checked. Values must hold no binary. */
export function valueOf<T>(record: Uint8Array, start: number): T {
  return packr.unpack(record, { start, end: record.length }) as T;
}

export function decodeRecord<T>(record: Uint8Array, what: string): T {
  checkRecord(record, what);
  return valueOf(record, CHECKSUM_BYTES);
}

/** A true view of what `getBinaryFast` returned, valid until the next read. */
export function viewOf(value: Uint8Array, start: number = 0): Uint8Array {
  return new Uint8Array(value.buffer, value.byteOffset + start, value.length - start);
}

/**
 * A database key for any text. Keys sort as their texts' bytes do, as far as a key can hold them.
 * @internal
 */
export function keyOf(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length <= LONGEST_PLAIN_KEY) return bytes;
  return Buffer.concat([bytes.subarray(0, LONGEST_PLAIN_KEY), createHash('sha256').update(bytes).digest()]);
}
