import { join } from 'node:path';
import { buildIndex, ShapeIndex } from 'octomatch';
import { writeMesh } from '../../helpers/mesh-files.js';
import { randomShape } from '../../helpers/meshes.js';
import { scratch } from '../../helpers/scratch.js';

/** A folder of models, each a different shape, and an empty index beside it. */
export async function collection(t, names = []) {
  const home = scratch();
  const root = join(home, 'models');
  const index = await ShapeIndex.create(join(home, 'index'), { profile: 'rsh' });
  t.teardown(() => index.close());
  const at = (name) => join(root, name);
  names.forEach((name, seed) => writeMesh(at(name), randomShape(seed)));
  return {
    home,
    root,
    index,
    at,
    build: (options, paths = [root]) => buildIndex(index, paths, { workers: 1, ...options }),
    /** The ids, without the folder. */
    names: () => index.list({ limit: 1000 }).entries.map(({ id }) => id.replace(`${root}/`, '')),
  };
}

export const numbered = (count, folder = '.') =>
  Array.from({ length: count }, (_, i) => `${folder}/${i}.stl`);
