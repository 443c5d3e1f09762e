import type { Rows } from '../filter/filter.js';
import type { Summariser } from '../filter/summariser.js';
import { holds } from '../store/stamps.js';
import type { Refiner } from './refiner.js';

/** Bounds are counted in buckets, by all but their lowest bits. Only a damaged signature can reach the last. */
const COARSE_BITS = 11;
/** Each pass takes so many times the rows of those before it. */
const GROWTH = 8;

const counts = new Uint32Array(2 ** (24 - COARSE_BITS));
const bucketOf = (bound: number): number => Math.min(counts.length - 1, bound >>> COARSE_BITS);

/**
 * Offers every shape that its summaries' lower bounds do not rule out. Nothing that could win is skipped.
 *
 * A few passes take the rows of ever greater bounds, so that the limit falls early. Within a pass they come as they
 * lie in memory, which is several times as fast as by their bounds.
 */
export function scan(
  { kernel, generation }: Rows,
  summariser: Summariser,
  stamps: Uint32Array,
  refiner: Refiner,
): void {
  const { globals: bounds, found: waiting, arrays } = kernel;
  const { nearest, request } = refiner;
  const { admit } = request;
  summariser.setQuery(request.signature.words, kernel);
  kernel.boundAll();
  const localBoundOf = summariser.localBounds(request.signature.words, kernel, request.matching);
  counts.fill(0);
  for (let row = 0; row < bounds.length; row++) counts[bucketOf(bounds[(waiting[row] = row)])]++;

  let limit = summariser.limitFor(nearest.limit);
  for (let count = bounds.length, bucket = 0, taken = 0; count > 0;) {
    const wanted = Math.min(bounds.length, GROWTH * Math.max(taken, request.k));
    while (taken < wanted) taken += counts[bucket++];
    const end = count;
    count = 0;
    for (let at = 0; at < end; at++) {
      const row = waiting[at];
      if (bounds[row] >= limit || admit?.[arrays.slots[row]] === 0) continue;
      if (bucketOf(bounds[row]) >= bucket) {
        waiting[count++] = row;
        continue;
      }
      const left = limit - localBoundOf(row);
      if (bounds[row] >= left || (summariser.outlined && kernel.measure(row, left) >= left)) continue;
      if (!holds(stamps[arrays.slots[row]], generation)) continue;
      refiner.offer(arrays.slots[row]);
      limit = summariser.limitFor(nearest.limit);
    }
  }
}
