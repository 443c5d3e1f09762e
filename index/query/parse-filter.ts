import { badArgument } from './arguments.js';
import { numberIn } from './conditions.js';
import type { FilterOptions, Tests } from './types.js';

/** Filters as people type them, on a command line or in a URL. */
export interface FilterText {
  match?: string | string[];
  /** Such as `material=steel`, `status!=obsolete` or `mass<=2.5`. */
  where?: string | string[];
  /** Such as `5%` or `0.05`. */
  sizeWithin?: string;
}

const BOUNDS = { '>=': 'min', '<=': 'max', '>': 'above', '<': 'below' } as const;

function parseShare(text: string): number {
  const percent = text.endsWith('%');
  const number = numberIn((percent ? text.slice(0, -1) : text).trim());
  // A bare 5 could mean 5%, 500% or 5 mm.
  if (number >= 0 && (percent || number < 1)) return percent ? number / 100 : number;
  throw badArgument('the size tolerance', text, 'a percentage such as 5%');
}

function parseConditions(texts: string[]): Record<string, Tests> {
  const where = new Map<string, Tests>();
  for (const text of texts) {
    const [, key, operator, value] = (/^(.+?)(!=|<=|>=|==?|<|>)(.*)$/s.exec(text) ?? []).map((part) =>
      part.trim(),
    );
    if (!key) throw badArgument('the condition', text, 'a key, then =, !=, <, <=, > or >=, then a value');
    const tests = where.get(key) ?? {};
    where.set(key, tests);
    if (operator in BOUNDS) {
      const test = BOUNDS[operator as keyof typeof BOUNDS];
      const bound = numberIn(value);
      if (Number.isNaN(bound)) throw badArgument('the condition', text, `a number after ${operator}`);
      tests[test] = (operator.startsWith('>') ? Math.max : Math.min)(bound, tests[test] ?? bound);
    } else {
      const test = operator === '!=' ? 'not' : 'is';
      tests[test] = [tests[test] ?? [], value].flat();
    }
  }
  return Object.fromEntries(where);
}

/**
 * Turns typed filters into search options. Several `=` conditions on one key admit any of their values.
 *
 * @example
 * await index.search({ id }, parseFilter({ where: ['material=steel', 'mass<3'], sizeWithin: '5%' }));
 */
export function parseFilter({ match = [], where = [], sizeWithin }: FilterText): FilterOptions {
  return {
    ...(match.length > 0 && { match }),
    ...(where.length > 0 && { where: parseConditions([where].flat()) }),
    ...(sizeWithin !== undefined && { sizeWithin: parseShare(sizeWithin) }),
  };
}
