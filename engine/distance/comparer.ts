// d(A, B) = L1(A.global, B.global) + localWeight * local(A, B), after Schreck et al. 2012.
import { DistanceKernel, type Operand } from '../kernels/distance.js';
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

/**
 * Measures one query against many signatures.
 *
 * Where a method takes a `limit`, it gives the exact value if that is at most the limit. Otherwise it may
 * stop early, with a lower bound that exceeds the limit.
 */
export class Comparer {
  private readonly profile: Profile;
  private readonly kernel: DistanceKernel;

  constructor(profile: Profile) {
    this.profile = profile;
    this.kernel = new DistanceKernel(layoutOf(profile));
  }

  /** The other signature's bytes, for a caller that loads its global block and its fragments apart. */
  get other(): Operand {
    return this.kernel.other;
  }

  setQuery(signature: Signature): this {
    this.load(this.kernel.query, signature);
    this.kernel.prepareQuery();
    return this;
  }

  setOther(signature: Signature): this {
    this.load(this.kernel.other, signature);
    return this;
  }

  /** The global term, which is itself a lower bound of the distance. */
  global(limit: number = Infinity): number {
    return this.kernel.globalL1(limit);
  }

  /** The distance, given its global term. */
  withLocal(global: number, { parts, localWeight }: Matching, limit: number = Infinity): number {
    const { kernel } = this;
    if (parts === 0) return global + localWeight * kernel.fixedLocal();
    kernel.fillCosts();
    const bound = limit === Infinity ? 0 : global + localWeight * kernel.boundLocal(parts);
    if (bound > limit) return bound;
    kernel.solve();
    return global + localWeight * kernel.matchedLocal(parts);
  }

  distance(matching: Matching, limit: number = Infinity): number {
    const global = this.global(limit);
    return global > limit || matching.localWeight === 0 ? global : this.withLocal(global, matching, limit);
  }

  /** The terms for every value of `parts`, from one solve. */
  terms(): Terms {
    const { kernel } = this;
    const local = [kernel.fixedLocal()];
    kernel.fillCosts();
    kernel.solve();
    for (let parts = 1; parts <= FRAGMENTS; parts++) local.push(kernel.matchedLocal(parts));
    return { global: this.global(), local };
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

  private load(operand: Operand, signature: Signature): void {
    checkSignature(this.profile, signature);
    const bytes = bytesOf(signature.words);
    operand.global.set(bytes.subarray(0, operand.global.length));
    operand.fragments.set(bytes.subarray(operand.global.length));
  }
}
