import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ShapeIndex } from 'octomatch';
import { writeMesh } from './mesh-files.js';
import { scratch } from './scratch.js';

/** Writes meshes, by file name, to a new folder. Each file is newer than the one before. */
export function writeMeshes(meshes) {
  const folder = scratch();
  const paths = Object.entries(meshes).map(([name, mesh]) => writeMesh(join(folder, name), mesh));
  paths.forEach((path, i) => utimesSync(path, 1000 + i, 1000 + i));
  return { folder, paths };
}

/** A new index of these files, closed when the test ends. */
export async function indexOfFiles(t, paths, profile) {
  const index = await ShapeIndex.create(scratch(), { profile });
  t.teardown(() => index.close());
  await index.add(paths.map((path) => ({ path })));
  return index;
}
