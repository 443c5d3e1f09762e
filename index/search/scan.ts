import type { Summaries } from '../filter/summaries.js';
import type { Summariser } from '../filter/summariser.js';
import { holds } from '../store/stamps.js';
import type { Refiner } from './refiner.js';

/** Summaries, and what tells which of their rows still hold. */
export interface Scan {
  summariser: Summariser;
  summaries: Summaries;
  generation: number;
  stamps: Uint32Array;
}

/** Offers every shape that its summary's lower bound does not rule out. Nothing that could win is skipped. */
export function scan(
  { summariser, summaries, generation, stamps }: Scan,
  words: Uint16Array,
  refiner: Refiner,
): void {
  summaries.scan(
    summariser.summarise(words),
    () => summariser.widestL1(refiner.nearest.limit),
    (slot) => holds(stamps[slot], generation) && refiner.offer(slot),
  );
}
