// The options and the result of a match. They stand apart, so that a caller need not load the geometry code.
import { checkNumber } from '../../check.js';
import { UNITS } from '../../formats/units.js';

/** Must rise whenever a pair could get another verdict, since indexes remember verdicts. */
export const MATCH_REVISION = 1;
export const MAX_TOLERANCE = 0.05;
/** The size ratios that a file saved in inches or metres has to one in millimetres. */
export const UNIT_FACTORS = [UNITS.in, UNITS.m].flatMap((factor) => [factor, 1 / factor]);

export interface MatchOptions {
  /** The worst deviation that is still `near`, as a share of the diagonal. */
  tolerance?: number;
  /** Whether a mirror image matches. */
  mirrored?: boolean;
  /** Whether a copy of any other size matches. */
  scaled?: boolean;
}

export const MATCH_DEFAULTS: Required<MatchOptions> = { tolerance: 0.002, mirrored: false, scaled: false };

/** Only `identical` says that one shape can stand in for the other. */
export type Verdict = 'identical' | 'near' | 'probably other units' | 'mirrored' | 'rescaled';

/** How `b` was laid on `a`. */
export interface Alignment {
  /** Null if the surfaces differ by more than the tolerance. */
  match: Verdict | null;
  /** No point of either surface lies farther than this from the other, as a share of the diagonal. */
  deviation: number;
  /** The same, in the units of `a`. */
  distance: number;
  /** What the transform multiplies lengths by. */
  scale: number;
  /** Whether the transform holds a reflection. */
  mirrored: boolean;
  /** Four rows of four. It takes a column [x, y, z, 1] of `b` into the coordinates of `a`. */
  transform: number[][];
}

export function resolveMatchOptions({ tolerance, mirrored, scaled }: MatchOptions): Required<MatchOptions> {
  return {
    tolerance: checkNumber('tolerance', tolerance ?? MATCH_DEFAULTS.tolerance, 0, MAX_TOLERANCE),
    mirrored: mirrored ?? MATCH_DEFAULTS.mirrored,
    scaled: scaled ?? MATCH_DEFAULTS.scaled,
  };
}
