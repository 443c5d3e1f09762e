import type { Matrix3 } from '../../kernels/surface.js';
import type { Vector3 } from '../../mesh.js';
import { cross, dot, frameAround, identity, mix, scaled } from '../vectors.js';

/** The map x -> scale * rotation * x + shift. The rotation is orthogonal, and may hold a reflection. */
export interface Transform {
  rotation: Matrix3;
  scale: number;
  shift: Vector3;
}

export const AXES: Matrix3 = identity();

export const norm = (a: Vector3): number => Math.sqrt(dot(a, a));
export const plus = (a: Vector3, b: Vector3): Vector3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Vector3, b: Vector3): Vector3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** The direction of `a`, or zeros if it has none. */
export const unit = (a: Vector3): Vector3 => scaled(a, 1 / (norm(a) || 1));
export const between = (a: Vector3, b: Vector3, t: number): Vector3 => mix(a, 1 - t, b, t);

export function pointAt(positions: Float64Array, vertex: number): Vector3 {
  return [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
}

export const turn = (m: Matrix3, a: Vector3): Vector3 => [dot(m[0], a), dot(m[1], a), dot(m[2], a)];

export function transpose([x, y, z]: Matrix3): Matrix3 {
  return [
    [x[0], y[0], z[0]],
    [x[1], y[1], z[1]],
    [x[2], y[2], z[2]],
  ];
}

export function multiply(a: Matrix3, b: Matrix3): Matrix3 {
  const columns = transpose(b);
  return [turn(columns, a[0]), turn(columns, a[1]), turn(columns, a[2])];
}

/** Right-handed unit axes: the first along `axis`, and the second on the side of `point`. */
export function frameOf(axis: Vector3, point: Vector3): Matrix3 {
  const x = norm(axis) > 0 ? unit(axis) : AXES[0];
  const side = cross(cross(x, point), x);
  // A point on the axis has no side. The result must be a rotation all the same, or it would flatten a mesh.
  const y = norm(side) > 1e-9 * norm(point) ? unit(side) : frameAround(x)[0];
  return [x, y, cross(x, y)];
}

/** The rotation about `axis` by as many radians as it is long (Rodrigues' formula). */
export function rotationAbout(axis: Vector3): Matrix3 {
  const [k, angle] = [unit(axis), norm(axis)];
  const row = (e: Vector3): Vector3 =>
    plus(between(scaled(k, dot(k, e)), e, Math.cos(angle)), scaled(cross(e, k), Math.sin(angle)));
  return [row(AXES[0]), row(AXES[1]), row(AXES[2])];
}

export function apply({ rotation, scale, shift }: Transform, point: Vector3): Vector3 {
  return plus(scaled(turn(rotation, point), scale), shift);
}

export function applyToAll({ rotation, scale, shift }: Transform, positions: Float64Array): Float64Array {
  const moved = new Float64Array(positions.length);
  rotation.forEach((row, axis) => {
    const [x, y, z] = scaled(row, scale);
    const offset = shift[axis];
    for (let i = 0; i < positions.length; i += 3) {
      moved[i + axis] = x * positions[i] + y * positions[i + 1] + z * positions[i + 2] + offset;
    }
  });
  return moved;
}

export function invert(transform: Transform): Transform {
  const [rotation, scale] = [transpose(transform.rotation), 1 / transform.scale];
  return { rotation, scale, shift: scaled(turn(rotation, transform.shift), -scale) };
}

/** `first`, and then `second`. */
export function compose(second: Transform, first: Transform): Transform {
  return {
    rotation: multiply(second.rotation, first.rotation),
    scale: second.scale * first.scale,
    shift: apply(second, first.shift),
  };
}

/** The 4 x 4 matrix that multiplies a column [x, y, z, 1], as four rows. */
export function matrixOf({ rotation, scale, shift }: Transform): number[][] {
  return [...rotation.map((row, axis) => [...scaled(row, scale), shift[axis]]), [0, 0, 0, 1]];
}
