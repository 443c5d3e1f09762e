// The grid of Schreck et al. 2012, carried on from a local weight of 1 to 2.
import type { Quality } from '../../engine/evaluation/quality.js';
import { FRAGMENTS, type Matching } from '../../engine/profile.js';

export type SweepCell = Matching & Quality;

/** The quality of the plain distance at every setting. The best is the one with the highest first tier. */
export interface Sweep {
  /** For `localWeight` 0 to 2 in tenths, each with `parts` 0 to 8. */
  cells: SweepCell[];
  /** The global block alone. */
  global: SweepCell;
  /** The best with the fragments in fixed order. */
  fixed: SweepCell;
  /** The best with the fragments matched. */
  flexible: SweepCell;
  /** The best of those three. */
  best: SweepCell;
}

export const SWEEP_GRID: readonly Matching[] = Array.from({ length: 21 }, (_, tenths) =>
  Array.from({ length: FRAGMENTS + 1 }, (_, parts) => ({ parts, localWeight: tenths / 10 })),
).flat();

/** DCG settles ties, and then the lower weight does. */
function bestOf(cells: SweepCell[]): SweepCell {
  return cells.reduce((best, cell) =>
    (cell.firstTier - best.firstTier || cell.dcg - best.dcg) > 0 ? cell : best,
  );
}

/** @param qualities One for each setting of `SWEEP_GRID`. */
export function sweepOf(qualities: Quality[]): Sweep {
  const cells = SWEEP_GRID.map((matching, i) => ({ ...matching, ...qualities[i] }));
  const weighted = cells.filter(({ localWeight }) => localWeight > 0);
  return {
    cells,
    global: cells[0],
    fixed: bestOf(weighted.filter(({ parts }) => parts === 0)),
    flexible: bestOf(weighted.filter(({ parts }) => parts > 0)),
    best: bestOf(cells),
  };
}
