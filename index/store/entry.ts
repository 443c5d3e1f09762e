import { OctomatchError } from '../../engine/errors.js';
import type { Vector3 } from '../../engine/mesh.js';
import type { Measures } from '../../engine/shape.js';
import type { Source } from '../ingest/source.js';
import { checkRecord, CHECKSUM_BYTES, encodeRecord, valueOf } from './record.js';

export type MetadataValue = string | number | boolean | null | MetadataValue[] | Metadata;

/** What a user attaches to a shape: any JSON object. */
export interface Metadata {
  [key: string]: MetadataValue;
}

/** What an index holds about a shape, beside its signature. */
export interface Entry {
  id: string;
  /** Absent if the shape came as a signature. */
  measures?: Measures;
  /** Absent if the shape did not come from a file. */
  source?: Source;
  metadata?: Metadata;
}

export interface StoredEntry extends Entry {
  /** The CRC-32 of the signature's words. */
  checksum: number;
}

const MAX_ID_LENGTH = 65536;

/** Returns `id` if it can name a shape, and throws otherwise. */
export function checkId(id: unknown): string {
  // A lone surrogate has no UTF-8 form, so two such ids would share a key.
  if (typeof id === 'string' && id !== '' && id.length <= MAX_ID_LENGTH && !/\p{Surrogate}/u.test(id))
    return id;
  const found = JSON.stringify(id)?.slice(0, 80);
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `the id is ${found}; expected text of 1 to ${MAX_ID_LENGTH} characters`,
  );
}

/** The part of an entry that a search result shows. */
export interface Label {
  id: string;
  extents: Vector3 | null;
  unit: 'mm' | null;
  metadata?: Metadata;
}

// An entry's record has its label as a head of fixed layout, since decoding ten whole entries would take a third
// of a search's time. Places are counted from the start of the record.
const ID_END = CHECKSUM_BYTES;
const METADATA_END = ID_END + 4;
const EXTENTS = METADATA_END + 4;
const KIND = EXTENTS + 24;
const ID = KIND + 1;
const [UNMEASURED, NO_UNIT, MILLIMETRES] = [0, 1, 2];

type Rest = [
  checksum: number,
  source: Source | null,
  measures: [number, number, Vector3, number, string] | null,
];

function headOf({ id, measures: m, metadata }: Entry): Uint8Array {
  // As JSON, a user's keys and values come back as they went in, `__proto__` included.
  const head = Buffer.concat([
    Buffer.alloc(ID),
    Buffer.from(id + (metadata ? JSON.stringify(metadata) : '')),
  ]);
  head.writeUInt32LE(ID + Buffer.byteLength(id), ID_END);
  head.writeUInt32LE(head.length, METADATA_END);
  for (let axis = 0; m && axis < 3; axis++) head.writeDoubleLE(m.extents[axis], EXTENTS + 8 * axis);
  head[KIND] = !m ? UNMEASURED : m.unit ? MILLIMETRES : NO_UNIT;
  return head.subarray(CHECKSUM_BYTES);
}

/** A record of the label alone, without metadata. It follows the signature, and so spares a search one read. */
export const encodeTag = ({ id, measures }: Entry): Uint8Array =>
  encodeRecord(null, headOf({ id, measures }));

export function encodeEntry(entry: StoredEntry): Uint8Array {
  const { checksum, measures: m, source } = entry;
  const rest: Rest = [
    checksum,
    source ?? null,
    m ? [m.triangles, m.area, m.spreads, m.radius, m.geometryHash] : null,
  ];
  return encodeRecord(rest, headOf(entry));
}

/** lmdb gives every value as a Buffer. */
const asBuffer = (record: Uint8Array): Buffer => record as Buffer;

/** From an entry's record, or from a tag. */
export function decodeLabel(bytes: Uint8Array): Label {
  checkRecord(bytes, 'an entry');
  const record = asBuffer(bytes);
  const idEnd = record.readUInt32LE(ID_END);
  const metadataEnd = record.readUInt32LE(METADATA_END);
  const kind = record[KIND];
  return {
    id: record.toString(undefined, ID, idEnd),
    extents:
      kind === UNMEASURED
        ? null
        : [record.readDoubleLE(EXTENTS), record.readDoubleLE(EXTENTS + 8), record.readDoubleLE(EXTENTS + 16)],
    unit: kind === MILLIMETRES ? 'mm' : null,
    metadata: metadataEnd > idEnd ? JSON.parse(record.toString(undefined, idEnd, metadataEnd)) : undefined,
  };
}

export function decodeEntry(record: Uint8Array): StoredEntry {
  const { id, extents, unit, metadata } = decodeLabel(record);
  const [checksum, source, measures] = valueOf<Rest>(record, asBuffer(record).readUInt32LE(METADATA_END));
  const entry: StoredEntry = { id, checksum };
  if (measures && extents) {
    const [triangles, area, spreads, radius, geometryHash] = measures;
    entry.measures = { triangles, area, extents, spreads, radius, unit, geometryHash };
  }
  if (source) entry.source = source;
  if (metadata) entry.metadata = metadata;
  return entry;
}
