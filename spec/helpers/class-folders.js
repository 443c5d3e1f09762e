import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeMesh } from './mesh-files.js';
import { randomShape } from './meshes.js';
import { scratch } from './scratch.js';

/** A new folder of models. `files` gives each path a mesh, a seed for one, or the text of a broken file. */
export function modelFolder(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === 'string') writeFileSync(path, content);
    else writeMesh(path, typeof content === 'number' ? randomShape(content) : content);
  }
  return folder;
}

/** A new class file, from each class's model ids. */
export function classFile(classes) {
  const path = join(scratch(), 'classes.cla');
  const counts = `${Object.keys(classes).length} ${Object.values(classes).flat().length}`;
  const blocks = Object.entries(classes).map(([name, ids]) => [`${name} 0 ${ids.length}`, ...ids].join('\n'));
  writeFileSync(path, [`PSB 1\n${counts}`, ...blocks].join('\n\n'));
  return path;
}
