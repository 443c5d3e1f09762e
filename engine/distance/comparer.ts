// d(A, B) = L1(A.global, B.global) + localWeight * local(A, B), after Schreck et al. 2012.
import { DistanceKernel } from '../kernels/distance.js';
import { bytesOf } from '../kernels/kernel.js';
import { layoutOf } from '../layout.js';
import { FRAGMENTS, type Matching, type Profile } from '../profile.js';
import { checkSignature, type Signature } from '../signature.js';

/** The distance taken apart: it is `global + localWeight * local[parts]`. */
export interface Terms {
  global: number;
  local: number[];
}

export interface FragmentPair {
  /** The query's octant. */
  a: number;
  /** The other signature's octant. */
  b: number;
  distance: number;
}

/** Measures one query against many signatures. */
export class Comparer {
  private readonly profile: Profile;
  private readonly kernel: DistanceKernel;
  private readonly first: Uint8Array;

  /** It has room for so many other signatures. */
  constructor(profile: Profile, rooms: number = 1) {
    this.profile = profile;
    this.kernel = new DistanceKernel(layoutOf(profile), rooms);
    this.first = this.room(0);
  }

  /** A room's bytes, for a caller that can copy a signature straight in. */
  room(number: number): Uint8Array {
    return this.kernel.room(number);
  }

  /** Makes a room's signature the other one. At first, that is room 0. */
  choose(room: number): void {
    this.kernel.choose(room);
  }

  setQuery(signature: Signature): this {
    this.load(this.kernel.query, signature);
    this.kernel.prepareQuery();
    return this;
  }

  /** Copies a signature into room 0. */
  setOther(signature: Signature): this {
    this.load(this.first, signature);
    return this;
  }

  /**
   * The exact distance if that is at most `limit`. Otherwise it may stop early, with a lower bound that exceeds the
   * limit: the global term, or that with the minima of the rows and columns.
   */
  distance({ parts, localWeight }: Matching, limit: number = Infinity): number {
    const { kernel } = this;
    const global = kernel.globalL1(limit);
    if (global > limit || localWeight === 0) return global;
    if (parts === 0) return global + localWeight * kernel.fixedLocal();
    kernel.fillCosts();
    const bound = limit === Infinity ? 0 : global + localWeight * kernel.boundLocal(parts);
    if (bound > limit) return bound;
    kernel.solve();
    return global + localWeight * kernel.matchedLocal(parts);
  }

  /** The terms for every value of `parts`, from one solve. */
  terms(): Terms {
    const { kernel } = this;
    const local = [kernel.fixedLocal()];
    kernel.fillCosts();
    kernel.solve();
    for (let parts = 1; parts <= FRAGMENTS; parts++) local.push(kernel.matchedLocal(parts));
    return { global: kernel.globalL1(Infinity), local };
  }

  /** The eight pairs behind the local term: in fixed order at `parts` 0, and else the best matching. */
  pairs(parts: number): FragmentPair[] {
    const { kernel } = this;
    const queryIsRows = kernel.fillCosts();
    kernel.solve();
    return Array.from(kernel.columnOf, (matched, row) => {
      const column = parts === 0 ? row : matched;
      const distance = kernel.costs[FRAGMENTS * row + column];
      return queryIsRows ? { a: row, b: column, distance } : { a: column, b: row, distance };
    });
  }

  private load(operand: Uint8Array, signature: Signature): void {
    checkSignature(this.profile, signature);
    operand.set(bytesOf(signature.words));
  }
}
