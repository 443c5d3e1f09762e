// The kinds of flag. yargs only ever sees text, since it would turn `abc` into NaN and `12.10` into 12.1.
import type { Options } from 'yargs';
import { checkInteger, checkNumber } from '../engine/check.js';
import { OctomatchError } from '../engine/errors.js';

export interface Option<Value> {
  /** What yargs needs to find the flag and to describe it. */
  declaration: Options;
  /** Checks and converts what yargs found, which is an array if the flag was repeated. */
  read(flag: string, found: unknown): Value;
}

interface Settings {
  /** Another name, such as one letter. */
  alias?: string;
  /** Flags that may not be given with this one. */
  conflicts?: string | string[];
  /** What the help says of a default that the library supplies. */
  defaultDescription?: string;
}

interface Range extends Settings {
  min: number;
  max?: number;
}

/** An error that ends the command with status 2. */
export function usageError(message: string): OctomatchError {
  return new OctomatchError('INVALID_ARGUMENT', message);
}

/** A switch. It takes no value, so a file named `true` may follow it. */
export function flag(describe: string, settings: Settings = {}): Option<boolean> {
  return { declaration: { ...settings, describe, type: 'boolean', nargs: 0 }, read: (_, found) => !!found };
}

/** A flag with one value, which `parse` converts or refuses with a `usageError`. */
export function parsed<Value>(
  describe: string,
  parse: (flag: string, text: string) => Value,
  settings: Settings = {},
): Option<Value | undefined> {
  return {
    declaration: { ...settings, describe, nargs: 1 },
    read(flag, found) {
      if (found === undefined) return undefined;
      if (Array.isArray(found)) throw usageError(`${flag} is given ${found.length} times; expected once`);
      if (found === '') throw usageError(`${flag} is empty; expected a value`);
      return parse(flag, String(found));
    },
  };
}

export function text(describe: string, settings?: Settings): Option<string | undefined> {
  return parsed(describe, (_, value) => value, settings);
}

/** The number that `text` spells in decimal. Other text is left as it is, for a check to refuse. */
export function decimal(text: string): number | string {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

export function integer(describe: string, { min, max, ...settings }: Range): Option<number | undefined> {
  return parsed(describe, (flag, value) => checkInteger(flag, decimal(value), min, max), settings);
}

export function number(describe: string, { min, max, ...settings }: Range): Option<number | undefined> {
  return parsed(describe, (flag, value) => checkNumber(flag, decimal(value), min, max), settings);
}

export function choice<const Choice extends string>(
  describe: string,
  choices: readonly Choice[],
  settings?: Settings,
): Option<Choice | undefined> {
  const list = choices.join(', ');
  const parse = (flag: string, value: string): Choice => {
    if (choices.includes(value as Choice)) return value as Choice;
    throw usageError(`${flag} is ${JSON.stringify(value)}; expected one of ${list}`);
  };
  return parsed(`${describe}: ${list}`, parse, settings);
}

/** Gives a flag a value for when it is left out. */
export function withDefault<Value>(option: Option<Value | undefined>, fallback: Value): Option<Value> {
  return {
    declaration: { defaultDescription: String(fallback), ...option.declaration },
    read: (flag, found) => option.read(flag, found) ?? fallback,
  };
}

/** Lets a flag be given many times, with one value each time. */
export function repeated<Value>({
  declaration,
  read,
}: Option<Value | undefined>): Option<Value[] | undefined> {
  return {
    declaration: { ...declaration, describe: `${declaration.describe} (repeatable)` },
    read: (flag, found) => (found === undefined ? found : [found].flat().map((each) => read(flag, each)!)),
  };
}
