// Judges and improves a transform on a few points of each surface.
import { Matrix, solve } from 'ml-matrix';
import type { Vector3 } from '../../mesh.js';
import { cross, scaled } from '../vectors.js';
import type { Task } from './guesses.js';
import type { PreparedMesh } from './prepared-mesh.js';
import { apply, compose, invert, minus, rotationAbout, turn, unit, type Transform } from './transform.js';

const MAX_STEPS = 12;
/** Refining stops when a step leaves more than this share of the squared error. */
const STALLED = 0.95;
/** Holds still what the surfaces leave free, such as a shaft's turn about its axis. */
const DAMPING = 0.01;
/** A witness may be the only probe on a small feature, and must outweigh the noise of the others. */
const WITNESS_WEIGHT = 8;

interface Probe {
  point: Vector3;
  /** Whether the point lies on `a`, and is measured against `b`. */
  onA: boolean;
  weight: number;
}

export interface Scored {
  transform: Transform;
  /** The distance of the farthest probe: a lower bound of the deviation. */
  score: number;
}

export class Probes {
  private readonly a: PreparedMesh;
  private readonly b: PreparedMesh;
  private readonly probes: Probe[];

  constructor({ a, b }: Task) {
    this.a = a;
    this.b = b;
    this.probes = [
      ...b.probes.map((point) => ({ point, onA: false, weight: 1 })),
      ...a.probes.map((point) => ({ point, onA: true, weight: 1 })),
    ];
  }

  /** Adds a point at which some transform failed. It marks a feature that the right one must match. */
  addWitness(point: Vector3, onA: boolean): void {
    this.probes.unshift({ point, onA, weight: WITNESS_WEIGHT });
  }

  /** The distance of the farthest probe, or of the first that reaches `bar`. */
  score(transform: Transform, bar: number): number {
    const { a, b, probes } = this;
    const back = invert(transform);
    let score = 0;
    for (let i = 0; i < probes.length; i++) {
      const { point, onA } = probes[i];
      const distance = onA
        ? transform.scale * b.tree.distance(apply(back, point), score * back.scale)
        : a.tree.distance(apply(transform, point), score);
      score = Math.max(score, distance);
      if (score < bar) continue;
      // A probe that refutes one transform often refutes the next.
      probes.unshift(...probes.splice(i, 1));
      break;
    }
    return score;
  }

  /** Point-to-plane ICP (Chen and Medioni 1992), both ways. Gives the step whose farthest probe is nearest. */
  refine(start: Transform, floor: number): Scored {
    let best: Scored = { transform: start, score: Infinity };
    let [transform, before] = [start, Infinity];
    for (let step = 0; step < MAX_STEPS; step++) {
      const { score, squares, next } = this.step(transform);
      if (score < best.score) best = { transform, score };
      if (score <= floor || squares > STALLED * before) break;
      [transform, before] = [next, squares];
    }
    return best;
  }

  private step(transform: Transform): { score: number; squares: number; next: Transform } {
    const size = this.a.diagonal;
    const back = invert(transform);
    // The normal equations of a small turn, in radians times the size, and a shift.
    const left = Matrix.eye(6, 6, DAMPING).to2DArray();
    const right = [0, 0, 0, 0, 0, 0];
    let [score, squares] = [0, 0];
    for (const { point, onA, weight } of this.probes) {
      const moved = apply(onA ? back : transform, point);
      const { tree } = onA ? this.b : this.a;
      const distance = tree.distance(moved) * (onA ? transform.scale : 1);
      let away = tree.offsetFrom(tree.triangle, moved);
      if (distance === 0) {
        const [p, q, r] = tree.cornersOf(tree.triangle);
        away = cross(minus(q, p), minus(r, p));
      }
      // The direction in which `b` moves away from `a` here.
      const normal = onA ? scaled(turn(transform.rotation, unit(away)), -1) : unit(away);
      const row = [...scaled(cross(onA ? point : moved, normal), 1 / size), ...normal];
      for (let i = 0; i < 6; i++) {
        right[i] -= weight * row[i] * distance;
        for (let j = 0; j < 6; j++) left[i][j] += weight * row[i] * row[j];
      }
      score = Math.max(score, distance);
      squares += weight * distance ** 2;
    }
    const [rx, ry, rz, ...shift] = solve(left, Matrix.columnVector(right)).getColumn(0);
    const change = {
      rotation: rotationAbout(scaled([rx, ry, rz], 1 / size)),
      scale: 1,
      shift: shift as Vector3,
    };
    return { score, squares, next: compose(change, transform) };
  }
}
