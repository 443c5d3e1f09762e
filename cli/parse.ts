// Flags are read by yargs' own parser. The rest of yargs takes a third of a command's start, and only writes help.
import parse from 'yargs-parser';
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

/** Finds the command's flags, and leaves all other words as they were typed. */
function findFlags(command: Command, words: string[]): parse.Arguments {
  const flags = optionsOf(command).map(([name, { declaration }]) => ({ name, ...declaration }));
  const { argv, error } = parse.detailed(words, {
    alias: Object.fromEntries(flags.map(({ name, alias = [] }) => [name, [alias].flat()])),
    narg: Object.fromEntries(flags.map(({ name, nargs }) => [name, nargs!])),
    boolean: flags.filter(({ type }) => type === 'boolean').map(({ name }) => name),
    configuration: {
      'boolean-negation': false,
      'camel-case-expansion': false,
      'dot-notation': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'strip-aliased': true,
    },
  });
  const refuse = (fault: string): never => {
    throw usageError(`${fault}; see octomatch ${nameOf(command)} --help`);
  };
  if (error) refuse(error.message);
  const unknown = Object.keys(argv).find((key) => key !== '_' && !flags.some(({ name }) => name === key));
  if (unknown !== undefined) refuse(`Unknown argument: ${unknown}`);
  for (const { name, conflicts = [] } of flags.filter(({ name }) => name in argv)) {
    const other = [conflicts].flat().find((each) => String(each) in argv);
    if (other) refuse(`Arguments ${name} and ${other} are mutually exclusive`);
  }
  return argv;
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
  const found = findFlags(command, words);
  if (found.help) return undefined;
  const args = namePositionals(command, found._.map(String));
  for (const [name, option] of optionsOf(command)) {
    const value = option.read(`${name.length === 1 ? '-' : '--'}${name}`, found[name]);
    if (value !== undefined) args[camelCase(name)] = value;
  }
  return args;
}
