import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { idOfPath } from '../ingest/model-input.js';
import { checkText } from './arguments.js';
import { folded } from './endings.js';

/** Ids are real paths, so the folders of an absolute pattern, or of one that begins with `./`, are made so too. */
function anchored(pattern: string): string {
  const [, folders, rest] = /^((?:\.{0,2}\/)(?:[^*?{]*(?:\/|$))?)(.*)$/s.exec(pattern) ?? [];
  return folders ? join(idOfPath(folders), rest) : pattern;
}

function matcherOf(pattern: string): (id: string) => boolean {
  const picomatch = createRequire(import.meta.url)('picomatch') as typeof import('picomatch');
  const path = folded(anchored(pattern)).replace(/(?<=.)\/$/, '');
  // Only stars, question marks and braces are special: brackets and parentheses are common in file names.
  const glob = path.replace(/[[\]()!+@|"\\]/g, '\\$&');
  const ending = isAbsolute(path) ? glob : `**/${glob}`;
  // A folder stands for all that is in it.
  return picomatch([ending, `${ending}/**`], { dot: true });
}

/** Checks the patterns of `match`, and gives the test that an id must pass. */
export function compilePatterns(match: string | string[]): (id: string) => boolean {
  const patterns = [match].flat().map((pattern) => checkText('a pattern in match', pattern));
  const included = patterns.filter((pattern) => !pattern.startsWith('!')).map(matcherOf);
  const excluded = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => matcherOf(checkText('a pattern after !', pattern.slice(1))));
  return (id) => {
    const path = folded(id);
    const matches = (matcher: (id: string) => boolean): boolean => matcher(path);
    return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
  };
}
