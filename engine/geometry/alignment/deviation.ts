// The one-sided Hausdorff distance, by branch and bound over whole triangles rather than samples.
//
// The distance to one triangle is a convex function, so over a convex polygon it peaks at a corner. A piece
// of the surface is therefore settled once all its corners lie near a single triangle of the target. A piece
// that spans several is cut where they meet, which for two tessellations of one face is along their edges.
import type { Vector3 } from '../../mesh.js';
import { dot, ORIGIN, scaled } from '../vectors.js';
import { between, minus, norm, plus, pointAt, unit } from './transform.js';
import type { TriangleTree } from './triangle-tree.js';

/** A deviation is overstated by at most this share. */
const SLACK = 0.02;
/** Past these, a piece is settled by its upper bound, which can only overstate the deviation. */
const MAX_DEPTH = 200;
const MAX_CUTS = 2_000_000;
const MAX_CUTS_A_TRIANGLE = 100;
const CORNER_STEP = 25;

export interface Range {
  /** Smaller deviations need not be told apart. */
  floor: number;
  /** The search stops at the first point that lies farther. */
  limit: number;
  /** A deviation that was already seen. Only points beyond it become the witness. */
  known: number;
}

export interface Deviation {
  /** No point lies farther than this. Past the limit, it is only the distance of the witness. */
  distance: number;
  /** The farthest point that was seen, if it lies beyond the known deviation. */
  witness?: Vector3;
}

/** The farthest of some corners: a lower bound, which refutes most pairs at a small part of the cost. */
export function cornerDeviation(corners: Float64Array, target: TriangleTree, range: Range): Deviation {
  const worst: Deviation = { distance: range.known };
  for (let corner = 0; 3 * corner < corners.length && worst.distance <= range.limit; corner += CORNER_STEP) {
    const point = pointAt(corners, corner);
    const distance = target.distance(point, Math.max(worst.distance, range.floor));
    if (distance > worst.distance) Object.assign(worst, { distance, witness: point });
  }
  return worst;
}

/** How far any point of some triangles, of nine coordinates each, lies from the target. */
export function surfaceDeviation(corners: Float64Array, target: TriangleTree, range: Range): Deviation {
  const { floor, limit } = range;
  let witness: Vector3 | undefined;
  let [lower, upper] = [range.known, 0];
  let cutsLeft = MAX_CUTS + (MAX_CUTS_A_TRIANGLE * corners.length) / 9;
  // The slack never carries a deviation over the limit, unless it is all but there.
  const allowed = (): number =>
    Math.max(floor, Math.min(lower * (1 + SLACK), Math.max(limit, lower * (1 + SLACK / 10))));

  const nearestTo = (point: Vector3): number => {
    const distance = target.distance(point, floor / 2);
    if (distance > lower) [lower, witness] = [distance, point];
    return target.triangle;
  };

  const settle = (piece: Vector3[], depth: number): void => {
    const centre = scaled(piece.reduce(plus, ORIGIN), 1 / piece.length);
    const near = nearestTo(centre);
    let [corner, farthest] = [centre, 0];
    for (const point of piece) {
      const distance = norm(target.offsetFrom(near, point));
      if (distance > farthest) [corner, farthest] = [point, distance];
    }
    const other = farthest > allowed() ? nearestTo(corner) : near;
    if (lower > limit) return;
    if (farthest <= allowed() || depth === MAX_DEPTH || cutsLeft-- <= 0) {
      upper = Math.max(upper, farthest);
      return;
    }
    const side = bisector(target, centre, near, corner, other);
    for (const half of cut(piece, piece.map(side))) settle(half, depth + 1);
  };

  for (let i = 0; 3 * i < corners.length && lower <= limit; i += 3) {
    settle([pointAt(corners, i), pointAt(corners, i + 1), pointAt(corners, i + 2)], 0);
  }
  return { distance: lower > limit ? lower : Math.max(lower, upper), witness };
}

/**
 * A linear function that is positive at `q`, whose nearest triangle is `nearQ`, and not at `p`. It is the
 * difference of the distances to the two triangles, each replaced by its tangent at the other's point.
 */
function bisector(
  target: TriangleTree,
  p: Vector3,
  nearP: number,
  q: Vector3,
  nearQ: number,
): (point: Vector3) => number {
  const [fromP, fromQ] = [target.offsetFrom(nearP, q), target.offsetFrom(nearQ, p)];
  const [slopeP, slopeQ] = [unit(fromP), unit(fromQ)];
  const gap = norm(fromP) - norm(fromQ);
  return (point) => gap + dot(slopeP, minus(point, q)) - dot(slopeQ, minus(point, p));
}

/** The parts of a convex polygon where a linear function, given at its corners, is negative and positive. */
function cut(polygon: Vector3[], values: number[]): Vector3[][] {
  const halves: Vector3[][] = [[], []];
  polygon.forEach((point, i) => {
    const next = (i + 1) % polygon.length;
    halves[+(values[i] > 0)].push(point);
    if (values[i] > 0 === values[next] > 0) return;
    const crossing = between(point, polygon[next], values[i] / (values[i] - values[next]));
    for (const half of halves) half.push(crossing);
  });
  return halves.filter((half) => half.length > 0);
}
