import yargs, { type Argv } from 'yargs';
import type { Command } from './command.js';
import { flag, usageError, type Option } from './option.js';

const nameOf = ({ usage }: Command): string => usage.split(' ')[0];
const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** The command's own flags, and those that every command takes. */
export function optionsOf(command: Command): [string, Option<unknown>][] {
  return Object.entries({
    ...command.options,
    json: flag('Print JSON for programs'),
    help: flag('Show this help', { alias: 'h' }),
  });
}

/** A parser that knows the command's flags and leaves all other words as they were typed. */
export function createParser(command: Command): Argv {
  return yargs()
    .locale('en')
    .scriptName('octomatch')
    .help(false)
    .version(false)
    .parserConfiguration({
      'boolean-negation': false,
      'camel-case-expansion': false,
      'dot-notation': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
    })
    .options(Object.fromEntries(optionsOf(command).map(([name, { declaration }]) => [name, declaration])))
    .strictOptions()
    .fail((message) => {
      throw usageError(`${message}; see octomatch ${nameOf(command)} --help`);
    });
}

/**
 * Gives each word its name from the usage line. When yargs does this itself, it drops `-` and all that
 * follows `--`, and takes a last word `help` for the flag.
 */
function namePositionals({ usage }: Command, words: string[]): Record<string, unknown> {
  const refuse = (fault: string): never => {
    throw usageError(`${fault}; expected octomatch ${usage}`);
  };
  const rest = [...words];
  const named: Record<string, unknown> = {};
  for (const [slot, bracket, name, list] of usage.matchAll(/([<[])(\w+)(\.\.)?[>\]]/g)) {
    const taken = rest.splice(0, list ? Infinity : 1);
    if (bracket === '<' && taken.length === 0) refuse(`${slot} is missing`);
    if (taken.includes('')) refuse(`${slot} is empty`);
    named[name] = list ? taken : taken[0];
  }
  if (rest.length > 0) refuse(`${JSON.stringify(rest[0])} is one argument too many`);
  return named;
}

/** The checked arguments of a command, or nothing if its help was asked for. */
export function parseArguments(command: Command, words: string[]): Record<string, unknown> | undefined {
  const found = createParser(command).parseSync(words);
  if (found.help) return undefined;
  const args = namePositionals(command, found._.map(String));
  for (const [name, option] of optionsOf(command)) {
    const value = option.read(`${name.length === 1 ? '-' : '--'}${name}`, found[name]);
    if (value !== undefined) args[camelCase(name)] = value;
  }
  return args;
}
