import { OctomatchError } from '../errors.js';
import type { RawMesh } from './reader.js';

/** Millimetres in each unit. */
export const UNITS = { mm: 1, cm: 10, m: 1000, um: 0.001, in: 25.4, ft: 304.8 } as const;

export type Unit = keyof typeof UNITS;

export function checkUnit(unit: Unit | undefined): void {
  if (unit === undefined || Object.hasOwn(UNITS, unit)) return;
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `units is ${JSON.stringify(unit)}; expected one of ${Object.keys(UNITS).join(', ')}`,
  );
}

/** Scales the positions in place, by the millimetres in their unit. */
export function toMillimetres({ positions, indices }: RawMesh, scale: number): RawMesh {
  if (scale !== 1) for (let i = 0; i < positions.length; i++) positions[i] *= scale;
  return { positions, indices, unit: 'mm' };
}
