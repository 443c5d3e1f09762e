// What the commands `duplicates` and `compare` share.
import { MATCH_DEFAULTS, MAX_TOLERANCE } from '../engine/geometry/alignment/verdict.js';
import { decimal, parsed, usageError } from './option.js';
import { formatNumber } from './output/format.js';

/** A share as a percentage that keeps its digits however small it is: `0.044%`. */
export function formatShare(share: number): string {
  return share > 0 && share < 1e-6 ? '<0.0001%' : `${formatNumber(100 * share, 2)}%`;
}

function parseTolerance(flag: string, text: string): number {
  const number = decimal(text.replace(/%$/, ''));
  const share = typeof number === 'number' ? number / (text.endsWith('%') ? 100 : 1) : NaN;
  if (share >= 0 && share <= MAX_TOLERANCE) return share;
  throw usageError(
    `${flag} is ${JSON.stringify(text)}; expected a percentage from 0% to ${formatShare(MAX_TOLERANCE)}`,
  );
}

export const TOLERANCE = {
  tolerance: parsed('The worst deviation that is still "near", as a share of the diagonal', parseTolerance, {
    defaultDescription: formatShare(MATCH_DEFAULTS.tolerance),
  }),
};
