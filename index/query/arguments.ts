// Checks for what a JavaScript caller can get wrong. Numbers are checked by engine/check.ts.
import { inspect } from 'node:util';
import { OctomatchError } from '../../engine/errors.js';
import { printable } from '../../engine/formats/reader.js';

export function badArgument(name: string, value: unknown, expected: string): OctomatchError {
  const found = inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 5 });
  return new OctomatchError('INVALID_ARGUMENT', `${name} is ${printable(found, 120)}; expected ${expected}`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function checkObject<T>(name: string, value: T): T {
  if (isObject(value)) return value;
  throw badArgument(name, value, 'an object');
}

export function checkList<T>(name: string, value: readonly T[]): readonly T[] {
  if (Array.isArray(value)) return value;
  throw badArgument(name, value, 'an array');
}

export function checkIterable<T>(name: string, value: T): T {
  if (typeof value === 'object' && value && (Symbol.iterator in value || Symbol.asyncIterator in value))
    return value;
  throw badArgument(name, value, 'an array or another iterable');
}

export function checkText(name: string, value: unknown): string {
  if (typeof value === 'string' && value !== '') return value;
  throw badArgument(name, value, 'text that is not empty');
}

/** An absent flag is false. */
export function checkFlag(name: string, value: unknown): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw badArgument(name, value, 'true or false');
}

/** Some operations also take a path, so a caller may well give one to those that do not. */
export function checkIndex<T>(name: string, value: T): T {
  if (isObject(value) && 'store' in value) return value;
  throw badArgument(name, value, 'a ShapeIndex, as ShapeIndex.open gives');
}
