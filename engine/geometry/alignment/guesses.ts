// Rotations that might lay one surface on another. Both lie about their centroids, along their principal axes.
import type { Matrix3 } from '../../kernels/surface.js';
import type { Vector3 } from '../../mesh.js';
import { cross, dot, scaled } from '../vectors.js';
import type { PreparedMesh } from './prepared-mesh.js';
import {
  AXES,
  frameOf,
  minus,
  multiply,
  norm,
  pointAt,
  rotationAbout,
  transpose,
  unit,
} from './transform.js';

/** Two principal axes are not trusted if their spreads differ by a smaller share than this. */
const TIE = 0.1;
/** How far a vertex may lie from where an anchor's counterpart should be, as a share of the diagonal. */
const ANCHOR_REACH = 0.01;
const SWEEP_STEPS = 360;
/** How many counterparts of an anchor are tried: about a principal axis, as an axis, and about such an axis. */
const MAX_ANCHORS = { aboutPrincipal: 720, asAxis: 120, aboutAnchor: 12 };

/** What is being aligned: `b`, times `scale`, is to lie on `a`. */
export interface Task {
  a: PreparedMesh;
  b: PreparedMesh;
  scale: number;
  /** Whether the rotation is to hold a reflection. */
  mirrored: boolean;
}

/** An axis, and a point that fixes the turn about it. */
type Anchors = [axis: Vector3, point: Vector3];

/** The rotation that takes the anchors of `b` to those of `a`. */
export function rotationBetween(ofA: Anchors, ofB: Anchors, mirrored: boolean): Matrix3 {
  const [x, y, z] = frameOf(...ofB);
  return multiply(transpose(frameOf(...ofA)), [x, y, scaled(z, mirrored ? -1 : 1)]);
}

/** The vertex farthest from the centroid, or from an axis through it. */
export function anchorOf(surface: PreparedMesh, axis?: Vector3): number {
  return surface.topVertex(axis ? (point) => norm(cross(axis, point)) : norm);
}

/** The 24 ways to lay the principal axes on each other. */
export function axisGuesses({ mirrored }: Task): Matrix3[] {
  const directions = AXES.flatMap((axis) => [axis, scaled(axis, -1)]);
  return directions.flatMap((x) =>
    directions
      .filter((y) => dot(x, y) === 0)
      .map((y) => rotationBetween([AXES[0], AXES[1]], [x, y], mirrored)),
  );
}

/** More guesses, for a surface whose principal axes are tied or nearly so. */
export function tieGuesses(task: Task): Matrix3[] {
  const { a } = task;
  const [first, last] = [0, 1].map((i) => 1 - a.spreads[i + 1] / a.spreads[i]);
  if (first > TIE && last > TIE) return [];

  const axis = AXES[first > last ? 0 : 2];
  const across = AXES[1];
  const ends = [axis, scaled(axis, -1)];
  // Vertices give a copy's exact turn. The sweep serves another tessellation, whose vertices lie elsewhere.
  const guesses = turnsAbout(task, axis, ends, MAX_ANCHORS.aboutPrincipal);
  for (let step = 0; step < SWEEP_STEPS; step++) {
    const turned = rotationAbout(scaled(axis, (2 * Math.PI * step) / SWEEP_STEPS))[1];
    for (const end of ends) guesses.push(rotationBetween([axis, across], [end, turned], task.mirrored));
  }
  if (first > TIE || last > TIE) return guesses;

  const anchor = pointAt(a.mesh.positions, anchorOf(a));
  const tips = counterparts(task, (point) => Math.abs(norm(point) - norm(anchor)), MAX_ANCHORS.asAxis);
  return [...guesses, ...turnsAbout(task, unit(anchor), tips.map(unit), MAX_ANCHORS.aboutAnchor)];
}

/** Rotations that take one of `axesOfB` to `axis`, and some vertex to the one farthest from that axis. */
function turnsAbout(task: Task, axis: Vector3, axesOfB: Vector3[], count: number): Matrix3[] {
  const anchor = pointAt(task.a.mesh.positions, anchorOf(task.a, axis));
  const [height, radius] = [dot(axis, anchor), norm(cross(axis, anchor))];
  return axesOfB.flatMap((other) => {
    const miss = (point: Vector3): number =>
      Math.abs(dot(other, point) - height) + Math.abs(norm(cross(other, point)) - radius);
    return counterparts(task, miss, count).map((point) =>
      rotationBetween([axis, anchor], [other, point], task.mirrored),
    );
  });
}

/** The distinct vertices of `b`, scaled, that miss by least. */
function counterparts({ a, b, scale }: Task, miss: (point: Vector3) => number, count: number): Vector3[] {
  const { positions } = b.mesh;
  const close: [number, Vector3][] = [];
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const point = scaled(pointAt(positions, vertex), scale);
    const by = miss(point);
    if (by <= ANCHOR_REACH * a.diagonal) close.push([by, point]);
  }
  const sorted = close.sort(([p], [q]) => p - q).map(([, point]) => point);
  return sorted.filter((point, i) => i === 0 || norm(minus(point, sorted[i - 1])) > 0).slice(0, count);
}
