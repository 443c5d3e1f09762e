import type { Command } from './command.js';
import { interruption } from './exit.js';
import { showProgress } from './output/progress.js';
import { parseArguments } from './parse.js';

/** Runs a command with the words that followed its name. */
export async function run(command: Command, words: string[]): Promise<void> {
  const args = parseArguments(command, words);
  if (!args) return (await import('./help.js')).printCommandHelp(command);
  return command.run(args, {
    onProgress: showProgress,
    // Until a command asks for the signal, Ctrl-C simply ends it.
    get signal() {
      return interruption();
    },
  });
}
