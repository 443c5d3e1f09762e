import { FRAGMENTS, resolveMatching, type Matching, type Profile } from '../profile.js';
import type { Signature } from '../signature.js';
import { Comparer, type FragmentPair } from './comparer.js';

export interface SignatureComparison extends Matching {
  /** `global + localWeight * local`. */
  distance: number;
  global: number;
  /** The mean distance of the kept pairs. */
  local: number;
  /** Which octant matched which, cheapest first. */
  pairs: (FragmentPair & { kept: boolean })[];
}

const comparers = new WeakMap<Profile, Comparer>();

/**
 * The exact distance between two signatures, and what it is made of.
 *
 * @example
 * const { distance, pairs } = compareSignatures(profile, a.signature, b.signature, { parts: 8 });
 */
export function compareSignatures(
  profile: Profile,
  a: Signature,
  b: Signature,
  options: Partial<Matching> = {},
): SignatureComparison {
  const { parts, localWeight } = resolveMatching(profile, options);
  const comparer = comparers.get(profile) ?? new Comparer(profile);
  comparers.set(profile, comparer);
  const terms = comparer.setQuery(a).setOther(b).terms();
  const local = terms.local[parts];
  const pairs = (profile.fragment.length > 0 ? comparer.pairs(parts) : [])
    .sort((x, y) => x.distance - y.distance || x.a - y.a)
    .map((pair, rank) => ({ ...pair, kept: rank < (parts || FRAGMENTS) }));
  return {
    distance: terms.global + localWeight * local,
    global: terms.global,
    local,
    parts,
    localWeight,
    pairs,
  };
}
