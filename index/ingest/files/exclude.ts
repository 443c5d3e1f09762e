import { basename, isAbsolute, relative, sep } from 'node:path';
import { OctomatchError } from '../../../engine/errors.js';

/** Says whether a file or folder is left out. */
export type Exclusion = (path: string) => boolean;

/** What systems, storage servers and version control keep among a user's files. */
const CLUTTER = new RegExp(
  `^(${[
    /\._.*|\.DS_Store|__MACOSX|\.AppleDouble|\.Spotlight-V100|\.fseventsd|\.TemporaryItems/,
    /Thumbs\.db|desktop\.ini|System Volume Information|lost\+found|@eaDir|\.git|\.svn|\.hg/,
    /\$RECYCLE\.BIN|RECYCLER|[#@.]recycle|\.Trash(es|-\d+)?/,
    /[.#~]snapshots?|@Recently-Snapshot|\.zfs|\.stversions/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
  'is',
);

export const isClutter = (name: string): boolean => CLUTTER.test(name);

export function checkPatterns(patterns: unknown): void {
  const isPattern = (pattern: unknown): boolean => typeof pattern === 'string' && /^[^!]/.test(pattern);
  if (Array.isArray(patterns) && patterns.every(isPattern)) return;
  const expected = 'a list of patterns, none of them empty or negated with "!"';
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `exclude is ${JSON.stringify(patterns)}; expected ${expected}`,
  );
}

/**
 * Matches globs in any letter case against the end of a path, as far up as `base`. An absolute glob
 * matches the whole path. A pattern also matches the name that it spells, brackets and all.
 */
export async function exclusionOf(patterns: string[], base: string): Promise<Exclusion> {
  if (patterns.length === 0) return () => false;
  const { default: picomatch } = await import('picomatch');
  const tidy = patterns.map((pattern) => pattern.replace(/^\.\/|(?<=.)\/+$/g, ''));
  const matcherOf = (globs: string[]): Exclusion => picomatch(globs, { dot: true, nocase: true });
  const whole = matcherOf(tidy.filter(isAbsolute));
  const ending = matcherOf(tidy.filter((glob) => !isAbsolute(glob)).map((glob) => `**/${glob}`));
  return (path) => {
    const route = relative(base, path).split(sep);
    const below = route.filter((name) => name !== '..').join('/');
    return tidy.includes(basename(path)) || whole(path) || ending(below);
  };
}

/** Whether anything on the way from `folder` down through `names` is clutter or excluded. */
export function isLeftOut(folder: string, names: string[], excludes: Exclusion): boolean {
  let path = folder;
  return names.some((name) => isClutter(name) || excludes((path += sep + name)));
}
