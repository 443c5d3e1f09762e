import { OctomatchError } from '../../engine/errors.js';
import type { Vector3 } from '../../engine/mesh.js';
import type { Measures } from '../../engine/shape.js';
import type { Source } from '../ingest/source.js';
import { decodeRecord, encodeRecord } from './record.js';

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

export const MAX_ID_LENGTH = 65536;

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

// Entries are stored as lists, which decode several times faster than maps.
type MeasuresRow = [number, number, Vector3, Vector3, number, 'mm' | null, string];
type Row = [string, number, MeasuresRow | null, Source | null, string | null];

export function encodeEntry({ id, checksum, measures: m, source, metadata }: StoredEntry): Uint8Array {
  const measures: MeasuresRow | null = m
    ? [m.triangles, m.area, m.extents, m.spreads, m.radius, m.unit, m.geometryHash]
    : null;
  // As JSON, a user's keys and values come back as they went in, `__proto__` included.
  const row: Row = [id, checksum, measures, source ?? null, metadata ? JSON.stringify(metadata) : null];
  return encodeRecord(row);
}

export function decodeEntry(record: Uint8Array): StoredEntry {
  const [id, checksum, measures, source, metadata] = decodeRecord<Row>(record, 'an entry');
  const entry: StoredEntry = { id, checksum };
  if (measures) {
    const [triangles, area, extents, spreads, radius, unit, geometryHash] = measures;
    entry.measures = { triangles, area, extents, spreads, radius, unit, geometryHash };
  }
  if (source) entry.source = source;
  if (metadata) entry.metadata = JSON.parse(metadata) as Metadata;
  return entry;
}
