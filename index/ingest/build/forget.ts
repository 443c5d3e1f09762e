import { resolve } from 'node:path';
import { OctomatchError } from '../../../engine/errors.js';
import type { JobOptions } from '../../progress.js';
import { checkIndex, checkList } from '../../query/arguments.js';
import type { ShapeIndex } from '../../shape-index.js';
import { childOf, isWithin, realPath } from '../files/paths.js';
import { hasLeft, statsOf } from '../files/versions.js';
import { Ledger, type FileEntry } from './ledger.js';
import { Roots } from './roots.js';
import type { Context } from './survey.js';

/**
 * Makes an index forget roots, and removes the shapes that builds found in them, unless another root
 * holds those too. The roots need not exist any more. Gives the ids of the shapes.
 *
 * @example
 * await forgetRoots(index, ['/mnt/old-drive/parts']);
 */
export async function forgetRoots(
  index: ShapeIndex,
  paths: string[],
  options: JobOptions & { dryRun?: boolean } = {},
): Promise<string[]> {
  const store = checkIndex('the index', index).store.refresh();
  checkList('paths', paths);
  const roots = new Roots(store);
  const ledger = new Ledger(store);
  const files = [...roots.files.entries()].map(([path]) => path);
  const forgotten = new Set<string>();
  for (const typed of paths) {
    const names = [resolve(typed), statsOf(typed) ? realPath(typed) : resolve(typed)];
    const within = [...roots.folders.keys(), ...files].filter((root) =>
      names.some((name) => isWithin(name, root)),
    );
    if (within.length === 0) {
      const known = [...roots.folders.keys()].slice(0, 5).join(', ') || 'none';
      throw new OctomatchError('NOT_FOUND', `${typed} is not a root of the index; its folders are: ${known}`);
    }
    for (const path of within) forgotten.add(path);
  }
  for (const path of forgotten) roots.forget({ path, isFolder: roots.folders.has(path) });

  const entries: FileEntry[] = [];
  for (const [, { id, source }] of store.entries()) {
    if (!source?.built || roots.around(source.path).length > 0) continue;
    const isNamed = roots.files.get(source.path) !== undefined;
    if (forgotten.has(isNamed ? source.path : source.root!)) entries.push({ id, source });
  }
  if (!options.dryRun) {
    store.write((writer) => {
      roots.save();
      for (const entry of entries) ledger.remove(writer, entry);
    });
    await index.optimize(options);
  }
  return entries.map(({ id }) => id).sort();
}

/**
 * Forgets folders that are gone and whose shapes have all moved, so that they do not stop a later refresh.
 *
 * @internal
 */
export function forgetVacatedRoots({ store, roots, committer }: Context): void {
  for (const path of [...roots.folders.keys()].filter(hasLeft)) {
    const prefix = childOf(path, '');
    const [next] = store.environment.ids.getKeys({ start: Buffer.from(prefix), limit: 1 });
    if (!next || !Buffer.from(next).toString().startsWith(prefix)) roots.forget({ path, isFolder: true });
  }
  if (roots.changed) committer.push(() => roots.save());
}
