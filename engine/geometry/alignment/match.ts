// Whether two surfaces are the same, and in what sense.
import { align, type Fit } from './align.js';
import type { Task } from './guesses.js';
import type { PreparedMesh } from './prepared-mesh.js';
import { applyToAll, compose, invert, matrixOf, norm } from './transform.js';
import {
  resolveMatchOptions,
  UNIT_FACTORS,
  type Alignment,
  type MatchOptions,
  type Verdict,
} from './verdict.js';

/** Each aligned extent of a `near` pair agrees to this share, or to the tolerance if that is larger. */
const EXTENT_TOLERANCE = 0.005;
/** How many coordinates' errors may add up: three axes, and the error that they put into the alignment. */
const ROUNDING_ERRORS = 3;
/** What `identical` allows at least and at most, as shares of the diagonal, whatever the files' digits. */
const ROUNDING_RANGE = [1e-6, 5e-5];

/** The alignment under which the surfaces agree within the tolerance, if there is one. */
export function matchMeshes(
  a: PreparedMesh,
  b: PreparedMesh,
  options: MatchOptions = {},
): Alignment | undefined {
  const { tolerance, mirrored, scaled } = resolveMatchOptions(options);
  const ratio = sizeRatio(a, b);
  const factors = a.mesh.unit && b.mesh.unit ? [] : UNIT_FACTORS;
  const scales = [1, ...factors].filter((scale) => Math.abs(ratio / scale - 1) <= 0.02 + 10 * tolerance);
  if (scaled) scales.push(ratio);
  for (const scale of scales) {
    for (const reflected of mirrored ? [false, true] : [false]) {
      const task = { a, b, scale, mirrored: reflected };
      const enough = roundingLimit(task);
      const fit = align(task, { enough, limit: Math.max(enough, tolerance * diagonalOf(task)) });
      if (!fit || !extentsAgree(task, fit, Math.max(EXTENT_TOLERANCE, tolerance))) continue;
      const resized = factors.includes(scale) ? 'probably other units' : 'rescaled';
      const same = fit.deviation <= enough ? 'identical' : 'near';
      return describe(task, fit, reflected ? 'mirrored' : scale === 1 ? same : resized);
    }
  }
  return undefined;
}

/**
 * The alignment of any two surfaces. A mirror image or a rescaled copy is named as one. If they do not match
 * in any sense, `b` is laid on `a` as closely as was found, rescaled or mirrored only if the options say so.
 */
export function alignMeshes(a: PreparedMesh, b: PreparedMesh, options: MatchOptions = {}): Alignment {
  const matched = matchMeshes(a, b, { ...options, mirrored: true, scaled: true });
  if (matched) return matched;
  const alignments = (options.mirrored ? [false, true] : [false]).map((mirrored) => {
    const task = { a, b, scale: options.scaled ? sizeRatio(a, b) : 1, mirrored };
    return describe(task, align(task, { enough: roundingLimit(task), limit: Infinity })!, null);
  });
  return alignments.sort((x, y) => x.distance - y.distance)[0];
}

const sizeRatio = (a: PreparedMesh, b: PreparedMesh): number => norm(a.spreads) / norm(b.spreads);
const diagonalOf = ({ a, b, scale }: Task): number => Math.min(a.diagonal, scale * b.diagonal);

/** The deviation that the rounding of the two files can explain. */
function roundingLimit(task: Task): number {
  const [least, most] = ROUNDING_RANGE.map((share) => share * diagonalOf(task));
  return Math.min(most, Math.max(least, ROUNDING_ERRORS * (task.a.rounding + task.scale * task.b.rounding)));
}

/** Tells a thin part from a slightly thicker one, whose deviation is small against the diagonal. */
function extentsAgree(task: Task, { transform }: Fit, share: number): boolean {
  const [ofA, ofB] = [task.a.mesh.positions, applyToAll(transform, task.b.mesh.positions)];
  return [0, 1, 2].every((axis) => {
    const [x, y] = [extentOf(ofA, axis), extentOf(ofB, axis)];
    return Math.abs(x - y) <= Math.max(share * Math.max(x, y), 2 * roundingLimit(task));
  });
}

function extentOf(positions: Float64Array, axis: number): number {
  let [low, high] = [Infinity, -Infinity];
  for (let i = axis; i < positions.length; i += 3) {
    low = Math.min(low, positions[i]);
    high = Math.max(high, positions[i]);
  }
  return high - low;
}

function describe(task: Task, { transform, deviation }: Fit, match: Verdict | null): Alignment {
  const { a, b, scale, mirrored } = task;
  const whole = compose(invert(a.frame), compose(transform, b.frame));
  return {
    match,
    deviation: deviation / diagonalOf(task),
    distance: deviation,
    scale,
    mirrored,
    transform: matrixOf(whole),
  };
}
