import { readFile } from 'node:fs/promises';
import { loadSourceMesh, readMesh, type Mesh, type Source, type Unit } from '../../index/index.js';
import { Refusal } from '../errors.js';

/** Where a worker finds a mesh: the source of an indexed shape, or the server's own copy of an upload. */
export type Model = { name: string; bytes: number; triangles?: number } & (
  { source: Source } | { file: string; units?: Unit }
);

const PROBLEMS = { missing: 'is gone or cannot be read', changed: 'has changed since it was indexed' };

export async function meshOf(model: Model): Promise<Mesh> {
  // Read from its bytes alone, an upload can name no other file.
  if ('file' in model) return readMesh(await readFile(model.file), model.name, { units: model.units });
  const { state, mesh } = await loadSourceMesh(model.source);
  if (state === 'current') return mesh;
  throw new Refusal('SOURCE_UNAVAILABLE', `the file of ${model.name} ${PROBLEMS[state]}`);
}
