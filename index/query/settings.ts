import { checkInteger, checkNumber } from '../../engine/check.js';
import { checkUnit } from '../../engine/formats/units.js';
import { resolveMatching, type Matching } from '../../engine/profile.js';
import { DEFAULT_RECALL } from '../search/request.js';
import { checkFlag, checkObject } from './arguments.js';
import type { FilterOptions, SearchOptions } from './types.js';

export const SEARCH_DEFAULTS = { k: 10, recall: DEFAULT_RECALL } as const;

/** Search options, checked and with their defaults. */
export interface Settings extends FilterOptions {
  k: number;
  matching: Matching;
  recall: number;
  maxDistance: number | undefined;
  rerank: boolean;
  foldCopies: boolean;
}

export function settle(defaults: Matching, options: SearchOptions): Settings {
  const { maxDistance, sizeWithin, match, where, units } = checkObject('options', options);
  const recall = checkNumber('recall', options.recall ?? SEARCH_DEFAULTS.recall, 0.5, 1);
  checkUnit(units);
  return {
    k: checkInteger('k', options.k ?? SEARCH_DEFAULTS.k, 1),
    matching: resolveMatching(defaults, options),
    recall: checkFlag('exact', options.exact) ? 1 : recall,
    maxDistance:
      maxDistance === undefined || maxDistance === Infinity
        ? undefined
        : checkNumber('maxDistance', maxDistance, 0),
    rerank: checkFlag('rerank', options.rerank),
    foldCopies: checkFlag('foldCopies', options.foldCopies),
    sizeWithin: sizeWithin === undefined ? undefined : checkNumber('sizeWithin', sizeWithin, 0),
    match,
    where,
  };
}
