import { OctomatchError } from './errors.js';

function refuse(name: string, value: unknown, kind: string, min: number, max: number): never {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  const found = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new OctomatchError('INVALID_ARGUMENT', `${name} is ${found}; expected ${kind} ${range}`);
}

/** Returns `value` if it is a whole number in the range, ends included, and throws otherwise. */
export function checkInteger(name: string, value: unknown, min: number, max: number = Infinity): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  return refuse(name, value, 'a whole number', min, max);
}

/** Returns `value` if it is a finite number in the range, ends included, and throws otherwise. */
export function checkNumber(name: string, value: unknown, min: number, max: number = Infinity): number {
  if (typeof value === 'number' && Number.isFinite(value) && value >= min && value <= max) return value;
  return refuse(name, value, 'a number', min, max);
}
