// How far a walk goes, given the nearest keys that it has seen.
//
// The n-th nearest node is a candidate if its key lies within 1 + reach * sqrt(k / n) times the k-th nearest. So the
// walk widens by itself where many nodes are about equally near, but less and less, since each of a crowd is less
// likely to be a true neighbour.
//
// A query's remoteness is the squared distance of its tenth nearest key, over that at the edge of the collection. Codes
// describe a remote query poorly, so its reach grows.
import { kthOf } from './least';

/** Remoteness is measured at this many keys. */
const TENTH: usize = 10;
/** The reach is 1 + GROWTH * remoteness^2 times that at no remoteness. */
const GROWTH: f64 = 3;
/** Only nodes within this share of the reach are expanded: their links already lead to the other candidates. */
const EXPANDED_SHARE: f64 = 0.5;
/** The squared L2 that rounding alone puts between two keys: 1/6 a value, doubled for safety. */
const ROUNDING: f64 = 43;

let reach: f64, edge: f64, mostRemote: f64;

export function setReach(leastReach: f64, edgeDistance: f64, mostRemoteness: f64): void {
  reach = leastReach;
  edge = edgeDistance;
  mostRemote = mostRemoteness;
}

/** The squared distance up to which the node after `passed` others is a candidate, or is expanded. */
export function radiusOf(best: usize, k: usize, passed: usize, expanding: bool): u32 {
  const remoteness = min(mostRemote, <f64>kthOf(best, min(k, TENTH)) / edge);
  const share = expanding ? EXPANDED_SHARE : 1;
  const grown = reach * (1 + GROWTH * remoteness * remoteness);
  const ratio = 1 + share * grown * sqrt(<f64>k / <f64>max(k, passed));
  return <u32>min<f64>(u32.MAX_VALUE, ratio * ratio * <f64>kthOf(best, k) + ROUNDING);
}
