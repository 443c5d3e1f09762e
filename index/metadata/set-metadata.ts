import { OctomatchError } from '../../engine/errors.js';
import { badArgument, checkText, isObject } from '../query/arguments.js';
import { notFound } from '../query/names.js';
import type { Metadata } from '../store/entry.js';
import type { Store } from '../store/store.js';

/** Of one shape's metadata as JSON. Every search result carries it. */
const MAX_METADATA_LENGTH = 2 ** 20;
const MAX_DEPTH = 32;

function checkValue(name: string, value: unknown, depth: number): void {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return;
  // JSON would turn a Map into {}, a Date into text and NaN into null, without a word.
  const plain = Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';
  if (!plain)
    throw badArgument(name, value, 'text, a finite number, a boolean, null, an array or a plain object');
  if (depth > MAX_DEPTH) throw badArgument('metadata', 'nested too deeply', `at most ${MAX_DEPTH} levels`);
  for (const [key, item] of Object.entries(value as object)) {
    if (item !== undefined) checkValue(`${name}.${key}`, item, depth + 1);
  }
}

/** Returns `metadata` if it would come back from the index as it went in, and throws otherwise. */
export function checkMetadata(metadata: unknown): Metadata {
  if (!isObject(metadata)) throw badArgument('metadata', metadata, 'an object');
  checkValue('metadata', metadata, 1);
  const { length } = JSON.stringify(metadata);
  if (length <= MAX_METADATA_LENGTH) return metadata as Metadata;
  const message = `the metadata takes ${length} characters; the limit is ${MAX_METADATA_LENGTH}`;
  throw new OctomatchError('LIMIT_EXCEEDED', message);
}

/** Replaces one shape's metadata, or takes it away. */
export function setMetadata(store: Store, id: string, metadata: Metadata | null): void {
  checkText('the id', id);
  const checked = metadata === null ? undefined : checkMetadata(metadata);
  store.write((writer) => {
    const slot = store.slotOf(id);
    if (slot === undefined) throw notFound(id);
    writer.update(id, { ...store.entry(slot), metadata: checked });
  });
}
