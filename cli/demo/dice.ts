import { createRandom } from '../../engine/random.js';

/** The seeded choices that make each model of a family different. */
export interface Dice {
  between(low: number, high: number): number;
  /** Both ends are included. */
  whole(low: number, high: number): number;
  chance(probability: number): boolean;
}

export function createDice(seed: number): Dice {
  const random = createRandom(seed);
  return {
    between: (low, high) => low + (high - low) * random(),
    whole: (low, high) => low + Math.floor((high - low + 1) * random()),
    chance: (probability) => random() < probability,
  };
}
