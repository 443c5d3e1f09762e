// Commands for the user to paste, spelled for the way in which Octomatch was installed.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('main.js', import.meta.url));

const isMain = (path: string): boolean => existsSync(path) && realpathSync(path) === MAIN;

/** `npm run` moves to the package's folder, but the user's shell stays where it was. */
const shellFolder = (): string => (process.env.npm_lifecycle_event === 'demo' && process.env.INIT_CWD) || '.';

function quoted(word: string): string {
  if (/^[\p{L}\p{N}_./:+-]+$/u.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A path as one word of a command: relative if it lies below the shell's folder. */
export function pathWord(path: string): string {
  const short = relative(shellFolder(), path) || '.';
  if (short.startsWith('..') || isAbsolute(short)) return quoted(resolve(path));
  return quoted(short.startsWith('-') ? `./${short}` : short);
}

function isInstalledAbove(folder: string): boolean {
  if (isMain(join(folder, 'node_modules/.bin/octomatch'))) return true;
  return dirname(folder) !== folder && isInstalledAbove(dirname(folder));
}

/** The words that start this very program from the user's shell. */
export function programWords(): string {
  // npm adds its own folders to the path only while it runs a command.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.endsWith('.bin'));
  const onPath = folders.map((folder) => join(folder, 'octomatch')).find(existsSync);
  if (onPath && isMain(onPath)) return 'octomatch';
  return isInstalledAbove(resolve(shellFolder())) ? 'npx octomatch' : `node ${pathWord(MAIN)}`;
}
