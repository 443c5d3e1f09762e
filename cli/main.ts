#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import type { Command } from './command.js';
import { reportFailure, watchOutput } from './exit.js';
import { usageError } from './option.js';
import { endProgress } from './output/progress.js';
import { run } from './run.js';

const NAMES = readdirSync(new URL('commands', import.meta.url))
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));

/** Only the command that was asked for is loaded, which keeps start-up short. */
async function load(name: string): Promise<Command> {
  if (!NAMES.includes(name)) {
    throw usageError(`unknown command ${JSON.stringify(name)}; expected one of ${NAMES.join(', ')}`);
  }
  return (await import(`./commands/${name}.js`)).default;
}

async function main([name = 'help', ...words]: string[]): Promise<void> {
  if (name === '--version') return (await import('./help.js')).printVersion();
  if (!['help', '--help', '-h'].includes(name)) return run(await load(name), words);
  const { printCommandHelp, printOverview } = await import('./help.js');
  if (words.length > 0) return printCommandHelp(await load(words[0]));
  return printOverview(await Promise.all(NAMES.map(load)));
}

watchOutput();
await main(process.argv.slice(2)).catch(reportFailure);
endProgress();
