import type { Matrix3 } from '../kernels/surface.js';
import type { Vector3 } from '../mesh.js';
import { dot, identity, mix } from './vectors.js';

/** Jacobi's method doubles its correct digits with each sweep, so this is past a double's precision. */
const SWEEPS = 6;

/** The eigenvectors of a symmetric matrix, by falling eigenvalue. */
export function principalAxes(matrix: Matrix3): { axes: Matrix3; eigenvalues: Vector3 } {
  const axes = identity();
  const form = (a: Vector3, b: Vector3): number =>
    a[0] * dot(matrix[0], b) + a[1] * dot(matrix[1], b) + a[2] * dot(matrix[2], b);
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const a = axes[step % 3];
    const b = axes[(step + 1) % 3];
    const angle = Math.atan((2 * form(a, b)) / (form(a, a) - form(b, b))) / 2 || 0;
    axes[step % 3] = mix(a, Math.cos(angle), b, Math.sin(angle));
    axes[(step + 1) % 3] = mix(b, Math.cos(angle), a, -Math.sin(angle));
  }
  axes.sort((a, b) => form(b, b) - form(a, a));
  return { axes, eigenvalues: axes.map((axis) => Math.max(0, form(axis, axis))) as Vector3 };
}
