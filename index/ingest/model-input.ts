import { OctomatchError } from '../../engine/errors.js';
import { checkUnit, type Unit } from '../../engine/formats/units.js';
import type { MeshInput } from '../../engine/mesh.js';
import { locateFile, realPath } from './files/paths.js';
import { statsOf } from './files/versions.js';
import type { Job } from './jobs/executor.js';
import { nameOf } from './source.js';

/**
 * A model as a caller has it. A path may name a member of an archive, as `pack.zip!/part.stl`, and `root`
 * is the folder that its side files must lie in. The extension of `name` gives the format of `bytes`.
 */
export type ModelInput = (
  { path: string; root?: string } | { bytes: Uint8Array; name: string } | { mesh: MeshInput }
) & {
  /** The unit of a model that states none. */
  units?: Unit;
};

type Fields = Partial<{
  path: string;
  root: string;
  bytes: Uint8Array;
  name: string;
  mesh: MeshInput;
  units: Unit;
}>;

const isList = (value: unknown): boolean => Array.isArray(value) || ArrayBuffer.isView(value);

/** The id that a file has in an index, whatever the working directory and whichever link names it. */
export function idOfPath(path: string): string {
  return nameOf(locateFile(path));
}

/** What messages call an input. */
export function labelOf(input: object): string | undefined {
  const { path, name }: Fields = input ?? {};
  return path ?? name;
}

/** How many bytes an input holds in memory. */
export function bytesHeldBy(input: object): number {
  const { bytes, mesh }: Fields = input ?? {};
  return bytes?.length ?? 8 * (mesh?.positions?.length ?? 0) + 4 * (mesh?.indices?.length ?? 0);
}

/** Checks an input, and keeps only what a worker needs of it. */
export function jobOf(input: ModelInput): Job {
  const { path, root, bytes, name, mesh, units }: Fields = input ?? {};
  checkUnit(units);
  const size = bytesHeldBy(input);
  if (typeof path === 'string') {
    const file = {
      ...locateFile(path),
      ...(root && { root: statsOf(root) ? realPath(root) : root }),
      ...(units && { units }),
    };
    return { file, size: statsOf(file.path)?.size ?? 0 };
  }
  if (bytes instanceof Uint8Array && typeof name === 'string') return { bytes, name, units, size };
  if (mesh && isList(mesh.positions) && isList(mesh.indices ?? [])) {
    return { mesh: { positions: mesh.positions, indices: mesh.indices, unit: mesh.unit }, units, size };
  }
  const found =
    typeof input === 'object' && input ? `{${Object.keys(input).join(', ')}}` : JSON.stringify(input);
  const expected = '{path}, {bytes: Uint8Array, name} or {mesh: {positions, indices}}';
  throw new OctomatchError('INVALID_ARGUMENT', `the model is ${found}; expected ${expected}`);
}
