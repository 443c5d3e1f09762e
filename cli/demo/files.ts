import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { normalised } from '../../engine/geometry/vectors.js';
import type { Mesh, Vector3 } from '../../engine/mesh.js';
import type { DemoModel } from './models.js';
import { normalOf, times } from './solids.js';

/** Marks a folder as the demo's own. */
const MARKER = '.octomatch-demo';

function cornerOf({ positions, indices }: Mesh, corner: number): Vector3 {
  const at = 3 * indices[corner];
  return [positions[at], positions[at + 1], positions[at + 2]];
}

function toStl(mesh: Mesh): Uint8Array {
  const count = mesh.indices.length / 3;
  const view = new DataView(new ArrayBuffer(84 + 50 * count));
  view.setUint32(80, count, true);
  for (let i = 0; i < count; i++) {
    const [a, b, c] = [0, 1, 2].map((corner) => cornerOf(mesh, 3 * i + corner));
    const values = [...normalised(normalOf(a, b, c)), ...a, ...b, ...c];
    values.forEach((value, k) => view.setFloat32(84 + 50 * i + 4 * k, value, true));
  }
  return new Uint8Array(view.buffer);
}

function toObj(mesh: Mesh): string {
  const vertices = times(
    mesh.indices.length,
    (i) =>
      `v ${cornerOf(mesh, i)
        .map((x) => x.toFixed(6))
        .join(' ')}\n`,
  );
  const faces = times(vertices.length / 3, (i) => `f ${3 * i + 1} ${3 * i + 2} ${3 * i + 3}\n`);
  return vertices.join('') + faces.join('');
}

/** Takes a new or empty folder for the demo, or one that it took before. Any other holds a user's files. */
export function claimFolder(folder: string): void {
  if (existsSync(join(folder, MARKER))) return;
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new OctomatchError('UNWRITABLE_FILE', `${folder} is in use; expected a new or empty folder`);
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, MARKER), 'Made by `octomatch demo`.\n');
}

/** Writes a model below `folder`, unless a file of its name is there. */
export function writeModel(folder: string, { path, mesh }: DemoModel): void {
  const file = join(folder, path);
  if (existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true });
  // A file cut short under its real name would be kept by every later run.
  const partial = `${file}.${process.pid}.partial`;
  writeFileSync(partial, path.endsWith('.obj') ? toObj(mesh) : toStl(mesh));
  renameSync(partial, file);
}
