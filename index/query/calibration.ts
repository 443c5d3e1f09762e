// Measures how far apart a collection's shapes lie, on a sample in which copies count once.
import { Comparer, type Terms } from '../../engine/distance/comparer.js';
import type { Matching, Profile, Segment } from '../../engine/profile.js';
import { createRandom, sample } from '../../engine/random.js';
import type { Signature } from '../../engine/signature.js';
import { holdsVectors } from '../exchange/vector-profile.js';
import { DEFAULT_RECALL } from '../search/request.js';
import type { Searcher } from '../search/searcher.js';
import { unlessDamaged } from '../store/record.js';
import { slotsSince } from '../store/stamps.js';
import type { Store } from '../store/store.js';

const SHAPES = 64;
const MOST_DRAWS = 4096;
const PAIRS_PER_SHAPE = 3;
/** How many neighbours to look among for one that is no copy. The first is far quicker, and nearly always enough. */
const NEIGHBOURS = [10, 16];
/** The share of the collection that may come or go before it is measured again. */
const DRIFT = 0.25;

export interface Calibration {
  /** How many shapes the collection had. */
  count: number;
  /** The id and checksum of each sampled shape. */
  shapes: [string, number][];
  /** Random pairs, taken apart so that they serve any `parts` and `localWeight`. */
  pairs: Terms[];
  /** The matching that `nearest` was measured with. */
  matching: Matching;
  /** From each sampled shape to the nearest that is no copy of it. */
  nearest: number[];
}

/** A damaged one counts as none: searches go on without closeness, and the next update measures anew. */
export const readCalibration = (store: Store): Calibration | undefined =>
  unlessDamaged(() => store.table<Calibration>('calibration').get(''));

/** Shapes no farther apart than this may be copies: turned, rounded or tessellated anew. */
export function copyDistance(profile: Profile, { localWeight }: Matching): number {
  if (holdsVectors(profile)) return 0;
  const weightOf = (block: Segment[]): number => block.reduce((sum, { weight }) => sum + weight, 0);
  return 0.03 * (weightOf(profile.global) + localWeight * weightOf(profile.fragment));
}

function isCurrent(store: Store, { count, shapes }: Calibration): boolean {
  if (Math.abs(store.state.count - count) > DRIFT * count) return false;
  const gone = shapes.filter(([id, checksum]) => {
    const slot = store.slotOf(id);
    return slot === undefined || store.entry(slot).checksum !== checksum;
  });
  return gone.length <= DRIFT * shapes.length;
}

interface Sampled {
  slot: number;
  signature: Signature;
  /** The distance to the nearest other shape of the sample. */
  nearest: number;
}

function sampleDistinct(store: Store, comparer: Comparer, copy: number): Sampled[] {
  const slots = slotsSince(store.stamps);
  const kept: Sampled[] = [];
  const checksums = new Set<number>();
  for (const slot of sample(slots, MOST_DRAWS, createRandom(1))) {
    const { checksum } = store.entry(slot);
    if (checksums.has(checksum)) continue;
    checksums.add(checksum);
    const signature = store.signature(slot);
    comparer.setQuery(signature);
    const distances = kept.map((other) => comparer.setOther(other.signature).distance(store.state.defaults));
    const nearest = Math.min(...distances);
    if (nearest <= copy) continue;
    kept.forEach((other, i) => (other.nearest = Math.min(other.nearest, distances[i])));
    if (kept.push({ slot, signature, nearest }) === SHAPES) break;
  }
  return kept;
}

function calibrate(store: Store, searcher: Searcher): Calibration {
  const { count, defaults: matching } = store.state;
  const comparer = new Comparer(store.profile);
  const copy = copyDistance(store.profile, matching);
  const sampled = sampleDistinct(store, comparer, copy);
  const pairs = sampled.flatMap(({ signature }, i) => {
    comparer.setQuery(signature);
    const partners = sampled.slice(i + 1, i + 1 + PAIRS_PER_SHAPE);
    return partners.map((partner) => comparer.setOther(partner.signature).terms());
  });
  const nearest = sampled.map(({ slot, signature, nearest }) => {
    for (const k of NEIGHBOURS) {
      const found = searcher.nearest({ signature, self: slot, k, matching, recall: DEFAULT_RECALL });
      const other = found.find(({ distance }) => distance > copy);
      if (other) return Math.min(nearest, other.distance);
    }
    return nearest;
  });
  const shapes = sampled.map(({ slot }): [string, number] => {
    const { id, checksum } = store.entry(slot);
    return [id, checksum];
  });
  return { count, shapes, pairs, matching, nearest };
}

/** Measures the collection again if much of it has changed. Otherwise, this costs a few look-ups. */
export function updateCalibration(store: Store, searcher: Searcher, force: boolean = false): void {
  const known = readCalibration(store.refresh());
  if (known ? !force && isCurrent(store, known) : store.state.count === 0) return;
  const calibration = calibrate(store, searcher);
  store.write((writer) => {
    store.table<Calibration>('calibration').set('', calibration);
    writer.touch();
  });
}
