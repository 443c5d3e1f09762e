import type { Matrix3 } from '../kernels/surface.js';
import type { Vector3 } from '../mesh.js';

export const ORIGIN: Vector3 = [0, 0, 0];

export const identity = (): Matrix3 => [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const dot = (a: Vector3, b: Vector3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const sumOf = ([x, y, z]: Vector3): number => x + y + z;

export const scaled = ([x, y, z]: Vector3, factor: number): Vector3 => [x * factor, y * factor, z * factor];

export const normalised = (v: Vector3): Vector3 => scaled(v, 1 / Math.sqrt(dot(v, v)));

export function cross(a: Vector3, b: Vector3): Vector3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** s a + t b. */
export function mix(a: Vector3, s: number, b: Vector3, t: number): Vector3 {
  return [s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2]];
}

/** The vector that has these coordinates along `axes`. */
export function fromAxes(axes: Matrix3, [x, y, z]: Vector3): Vector3 {
  return mix(mix(axes[0], x, axes[1], y), 1, axes[2], z);
}

/** Three perpendicular unit vectors, of which the unit vector `z` is the last. */
export function frameAround(z: Vector3): Matrix3 {
  const x = normalised(cross(z, Math.abs(z[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  return [x, cross(z, x), z];
}
