import { OctomatchError } from '../errors.js';
import type { Surface } from '../kernels/surface.js';
import type { Parameters } from '../profile.js';

/** Gives a posed surface's values, none of them negative, at any overall scale. */
export type Describe = (surface: Surface) => ArrayLike<number>;

export interface Descriptor<P extends Parameters = Parameters> {
  /** Must rise whenever the same posed surface and parameters would give other numbers. */
  revision: number;
  /** Throws if the parameters, which may come from a user's file, are out of range. */
  check(parameters: P): void;
  size(parameters: P): number;
  /** True if the axes' signs and the exact scale make no difference, so that a fragment need not find them. */
  ignoresSignsAndScale?(parameters: P): boolean;
  /** Builds the tables that the parameters call for, once for all meshes. */
  prepare(parameters: P): Describe;
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return;
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `${name} is ${JSON.stringify(value)}; expected one of ${choices.join(', ')}`,
  );
}

export const RAY_COUNTS = [8, 16, 32, 64, 128, 256, 512];

/** The modulus of a complex number. `Math.hypot` is several times slower. */
export const magnitude = (real: number, imaginary: number): number =>
  Math.sqrt(real * real + imaginary * imaginary);

/** Row or column `term` of a real Fourier basis, which alternates cosine and sine from frequency 0 up. */
export const wave = (term: number, angle: number): number =>
  (term & 1 ? Math.sin : Math.cos)((term >> 1) * angle);
