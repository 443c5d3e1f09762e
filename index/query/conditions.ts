// Conditions on metadata. A spreadsheet gives every value as text, so "12.50" counts as the number 12.5.
import { checkNumber } from '../../engine/check.js';
import type { MetadataValue } from '../store/entry.js';
import { badArgument, isObject } from './arguments.js';
import type { Condition, Scalar, Tests } from './types.js';

type Test = (value: MetadataValue | undefined) => boolean;

const BOUNDS = {
  min: (value: number, bound: number) => value >= bound,
  max: (value: number, bound: number) => value <= bound,
  above: (value: number, bound: number) => value > bound,
  below: (value: number, bound: number) => value < bound,
};

const isScalar = (value: unknown): value is Scalar => ['string', 'number', 'boolean'].includes(typeof value);

/** NaN unless the value is a number, or text that spells one. */
export function numberIn(value: unknown): number {
  if (typeof value === 'number') return value;
  const text = typeof value === 'string' ? value.normalize('NFKC') : '';
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

/** The form in which keys and values are compared. Digits alone stay text, since part 007 is not part 7. */
export function comparable(value: Scalar): string {
  const text = String(value).normalize('NFKC').toLowerCase();
  return /\.|e[-+]/.test(text) && Number.isFinite(numberIn(text)) ? String(Number(text)) : text;
}

/** A shape whose value is a list, such as tags, passes if any item does. */
const anyItem =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) ? value.some(test) : test(value);

function isOneOf(name: string, wanted: unknown): Test {
  const values = [wanted].flat();
  if (!values.every(isScalar)) throw badArgument(name, wanted, 'text, a number, a boolean or a list of them');
  const allowed = new Set(values.map(comparable));
  // Blank cells are not stored, so empty text stands for no value.
  return anyItem((value) =>
    value == null ? allowed.has('') : isScalar(value) && allowed.has(comparable(value)),
  );
}

function testOf(name: string, test: string, operand: unknown): Test {
  if (test === 'is') return isOneOf(name, operand);
  if (test === 'not') {
    const isExcluded = isOneOf(name, operand);
    return (value) => !isExcluded(value);
  }
  if (!Object.hasOwn(BOUNDS, test))
    throw badArgument(`a test in ${name}`, test, 'is, not, min, max, above or below');
  const bound = checkNumber(`${name}.${test}`, operand, -Infinity);
  return anyItem((value) => {
    const number = numberIn(value);
    // "n/a" is no number and fails. "1,234" or "12 kg" is one that we cannot read, and must not fail unseen.
    if (Number.isNaN(number) && typeof value === 'string' && /\p{Nd}/u.test(value)) {
      throw badArgument(`a shape's value for ${name}`, value, 'a plain number such as 1234.5');
    }
    return BOUNDS[test as keyof typeof BOUNDS](number, bound);
  });
}

/** Checks a condition, and gives the test that a shape's value must pass. */
export function compileCondition(key: string, condition: Condition): Test {
  const given: Tests = isObject(condition) ? condition : { is: condition as Scalar };
  if (condition === undefined) throw badArgument(`where.${key}`, condition, 'a value');
  const tests = Object.entries(given)
    .filter(([, operand]) => operand !== undefined)
    .map(([test, operand]) => testOf(`where.${key}`, test, operand));
  return (value) => tests.every((test) => test(value));
}
