import { createRequire } from 'node:module';
import { isAbsolute } from 'node:path';
import { checkText } from './arguments.js';
import { folded, realPathOf } from './names.js';

function matcherOf(pattern: string): (id: string) => boolean {
  const picomatch = createRequire(import.meta.url)('picomatch') as typeof import('picomatch');
  const path = folded(/^\.\.?[/\\]/.test(pattern) ? realPathOf(pattern) : pattern).replace(/(?<=.)\/$/, '');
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
