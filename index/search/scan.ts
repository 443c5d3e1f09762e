import type { Rows } from '../filter/filter.js';
import type { Summariser } from '../filter/summariser.js';
import { holds } from '../store/stamps.js';
import type { Refiner } from './refiner.js';

/** Rows are ordered by their bound less its lowest bits, in one counting pass. No bound reaches 2^24. */
const COARSE_BITS = 13;
const BUCKETS = 2048;

const starts = new Uint32Array(BUCKETS + 1);

/**
 * Offers every shape that its summary's lower bound does not rule out, roughly nearest first, so that the limit
 * falls early. Nothing that could win is skipped, unless `guess` adds to the bounds.
 */
export function scan(
  { kernel, generation }: Rows,
  summariser: Summariser,
  stamps: Uint32Array,
  refiner: Refiner,
  guess: (row: number) => number = () => 0,
): void {
  const { globals: bounds, found: order, arrays } = kernel;
  const { nearest, request } = refiner;
  summariser.setQuery(request.signature.words, kernel);
  kernel.boundAll();

  let limit = summariser.limitFor(nearest.limit);
  starts.fill(0);
  for (let row = 0; row < bounds.length; row++)
    if (bounds[row] < limit) starts[(bounds[row] >> COARSE_BITS) + 1]++;
  for (let bucket = 0; bucket < BUCKETS; bucket++) starts[bucket + 1] += starts[bucket];
  for (let row = 0; row < bounds.length; row++)
    if (bounds[row] < limit) order[starts[bounds[row] >> COARSE_BITS]++] = row;

  for (let bucket = 0, at = 0; bucket < BUCKETS && bucket << COARSE_BITS < limit; bucket++) {
    for (; at < starts[bucket]; at++) {
      const row = order[at];
      if (bounds[row] >= limit || !holds(stamps[arrays.slots[row]], generation)) continue;
      const left = limit - guess(row);
      if (bounds[row] >= left || kernel.measure(row, left) >= left) continue;
      refiner.offer(arrays.slots[row]);
      limit = summariser.limitFor(nearest.limit);
    }
  }
}
