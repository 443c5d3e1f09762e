// A record is a CRC-32 and a MessagePack value. LMDB itself does not notice flipped bits.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Packr } from 'msgpackr';
import { OctomatchError } from '../../engine/errors.js';

const CHECKSUM_BYTES = 4;
/** LMDB keys hold 1,978 bytes. */
const LONGEST_PLAIN_KEY = 1900;

const packr = new Packr({ useRecords: false, variableMapSize: true });

export function damaged(what: string): OctomatchError {
  return new OctomatchError('INDEX_DAMAGED', `the index is damaged: ${what}`);
}

export function encodeRecord(value: unknown): Uint8Array {
  const body = packr.pack(value);
  const record = Buffer.allocUnsafe(CHECKSUM_BYTES + body.length);
  record.writeUInt32LE(crc32(body));
  record.set(body, CHECKSUM_BYTES);
  return record;
}

/** `record` may be lmdb's shared buffer, whose `length` alone is right. Values must hold no binary. */
export function decodeRecord<T>(record: Uint8Array, what: string): T {
  const { length } = record;
  const stored = (record[0] | (record[1] << 8) | (record[2] << 16) | (record[3] << 24)) >>> 0;
  if (length <= CHECKSUM_BYTES || stored !== crc32(viewOf(record, CHECKSUM_BYTES))) {
    throw damaged(`${what} fails its checksum`);
  }
  return packr.unpack(record, { start: CHECKSUM_BYTES, end: length }) as T;
}

/** A true view of what `getBinaryFast` returned, valid until the next read. */
export function viewOf(value: Uint8Array, start: number = 0): Uint8Array {
  return new Uint8Array(value.buffer, value.byteOffset + start, value.length - start);
}

/** A database key for any text. Keys sort as their texts' bytes do, as far as a key can hold them. */
export function keyOf(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length <= LONGEST_PLAIN_KEY) return bytes;
  return Buffer.concat([bytes.subarray(0, LONGEST_PLAIN_KEY), createHash('sha256').update(bytes).digest()]);
}
