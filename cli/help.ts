import { readFileSync } from 'node:fs';
import type { Command } from './command.js';
import { print } from './output/print.js';
import { printTable } from './output/table.js';
import { optionsOf } from './parse.js';

const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

export function printVersion(): void {
  print(manifest.version);
}

export function printOverview(commands: Command[]): void {
  print('Usage: octomatch <command> [options]', '', `${manifest.description}.`, '', 'Commands:');
  printTable(
    commands.map(({ usage, summary }) => [usage, summary]),
    { indent: 2 },
  );
  print(
    '',
    'New here? Try: octomatch demo',
    'For options and examples: octomatch <command> --help',
    'For the version: octomatch --version',
  );
}

export async function printCommandHelp(command: Command): Promise<void> {
  const { usage, summary, details, positionals, examples } = command;
  const { default: yargs } = await import('yargs');
  const parser = yargs()
    .locale('en')
    .scriptName('octomatch')
    .help(false)
    .version(false)
    .options(Object.fromEntries(optionsOf(command).map(([name, { declaration }]) => [name, declaration])))
    .wrap(Math.min(process.stdout.columns || 100, 100))
    .usage(`Usage: octomatch ${usage} [options]\n\n${summary}.${details ? `\n\n${details}` : ''}`)
    .updateStrings({ 'Positionals:': 'Arguments:' });
  // @ts-expect-error The typings lack this call.
  parser.usageConfiguration({ 'hide-types': true });
  // Hiding the types hides the defaults too.
  for (const [name, { declaration }] of optionsOf(command)) {
    const { describe, defaultDescription } = declaration;
    if (defaultDescription) parser.describe(name, `${describe} (default: ${defaultDescription})`);
  }
  for (const [name, describe] of Object.entries(positionals)) parser.positional(name, { describe });
  print(...(await parser.getHelp()).split('\n'), '', 'Examples:');
  // Not through yargs, which would wrap a command so that it could no longer be pasted.
  for (const [words, does] of examples) print(`  # ${does}`, `  octomatch ${words}`);
}
