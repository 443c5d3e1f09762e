import { UNIT_FACTORS } from '../../engine/geometry/alignment/verdict.js';
import type { Measures } from '../../engine/shape.js';
import type { Sizes } from './catalogue.js';

/** Rounding leaves a flat sheet about this share of its length as thickness. */
const ROUNDING = 1e-5;

/** Tells whether shapes have a query's size. */
export class SizeRange {
  private readonly extents: readonly number[];
  private readonly slack: number[];
  /** What a shape's numbers may have to be multiplied by, if its unit is unknown, and if it is known. */
  private readonly factors: number[][];

  constructor({ extents, unit }: Measures, within: number) {
    this.extents = extents;
    this.slack = extents.map((extent) => within * extent + ROUNDING * extents[0]);
    // A shape in inches or metres has smaller numbers than it should, and so may the query.
    const possible = (factor: number, shapeUnknown: boolean): boolean => (factor > 1 ? shapeUnknown : !unit);
    this.factors = [true, false].map((unknown) => [1, ...UNIT_FACTORS.filter((f) => possible(f, unknown))]);
  }

  /** The factor that brings the three extents from `at` within range: 1 if they are as they stand, 0 if none does. */
  factorFor(extents: ArrayLike<number>, at: number, inMillimetres: boolean): number {
    for (const factor of this.factors[Number(inMillimetres)]) {
      let axis = 0;
      while (axis < 3 && Math.abs(factor * extents[at + axis] - this.extents[axis]) <= this.slack[axis])
        axis++;
      if (axis === 3) return factor;
    }
    return 0;
  }

  /** A byte for each slot, which is 1 if `admitted` has it and its size is in range. */
  narrow(admitted: Uint8Array, { extents, inMillimetres }: Sizes): Uint8Array {
    const mask = new Uint8Array(admitted.length);
    for (const factor of this.factors[0]) {
      // The length alone rules out nearly all, so it is tried first, in a loop that does nothing else.
      const [length, slack] = [this.extents[0], this.slack[0]];
      for (let slot = 0; slot < mask.length; slot++) {
        if (Math.abs(factor * extents[3 * slot] - length) <= slack && admitted[slot] === 1) {
          mask[slot] = Number(this.factorFor(extents, 3 * slot, inMillimetres[slot] === 1) !== 0);
        }
      }
    }
    return mask;
  }

  /** Equal for equal ranges. */
  toJSON(): unknown {
    return [this.extents, this.slack, this.factors[1].length];
  }
}
