// Confirms pairs: from what an earlier run kept, or else by measuring them in a worker.
import type { MatchOptions } from '../../engine/geometry/alignment/verdict.js';
import type { AlignmentPool } from '../compare/alignment-pool.js';
import type { Copy } from './collect.js';
import type { Confirmations, Finding } from './confirmations.js';

/** Larger meshes are measured one at a time, to bound the memory in use. */
const MAX_TRIANGLES_AHEAD = 500_000;

export class Checker {
  readonly pairs = { measured: 0, remembered: 0 };

  private readonly confirmations: Confirmations;
  private readonly options: MatchOptions;
  private readonly pool: AlignmentPool;
  private readonly ahead: Map<Copy, { keeper: Copy; finding: Promise<Finding | undefined> }> = new Map();

  constructor(confirmations: Confirmations, options: MatchOptions, pool: AlignmentPool) {
    this.confirmations = confirmations;
    this.options = options;
    this.pool = pool;
  }

  /** Starts on a pair that will probably be asked for soon. */
  anticipate(keeper: Copy, copy: Copy): void {
    if (Math.max(keeper.measures.triangles, copy.measures.triangles) > MAX_TRIANGLES_AHEAD) return;
    const finding = this.find(keeper, copy);
    // Whoever asks for the pair gets its error.
    finding.catch(() => {});
    this.ahead.set(copy, { keeper, finding });
  }

  /** How `copy` was laid on `keeper`. Undefined if that cannot be told, for want of a file. */
  check(keeper: Copy, copy: Copy): Promise<Finding | undefined> {
    const started = this.ahead.get(copy);
    return started?.keeper === keeper ? started.finding : this.find(keeper, copy);
  }

  private async find(keeper: Copy, copy: Copy): Promise<Finding | undefined> {
    // One order for each pair, so that its finding serves whichever of the two is kept.
    if (keeper.measures.geometryHash < copy.measures.geometryHash) return this.findInOrder(keeper, copy);
    const finding = await this.findInOrder(copy, keeper);
    return finding && { ...finding, scale: 1 / finding.scale };
  }

  private async findInOrder(a: Copy, b: Copy): Promise<Finding | undefined> {
    const known = this.confirmations.get(a, b);
    if (known !== undefined) {
      this.pairs.remembered++;
      return known;
    }
    if (a.status !== 'current' || b.status !== 'current') return undefined;
    const { states, alignment } = await this.pool.match([a.source!, b.source!], this.options);
    [a, b].forEach((copy, i) => states[i] === 'current' || (copy.status = states[i]));
    if (states.some((state) => state !== 'current')) return undefined;
    this.pairs.measured++;
    const finding = alignment
      ? {
          match: alignment.match,
          deviation: alignment.deviation,
          scale: alignment.scale,
          mirrored: alignment.mirrored,
        }
      : null;
    this.confirmations.set(a, b, finding);
    return finding;
  }
}
