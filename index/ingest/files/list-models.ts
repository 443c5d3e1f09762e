import { dirname, resolve } from 'node:path';
import { OctomatchError } from '../../../engine/errors.js';
import { failureOf, type Skipped } from '../failure.js';
import { nameOf } from '../source.js';
import { checkPatterns, exclusionOf } from './exclude.js';
import { listMembers, modelsAmong } from './members.js';
import { isArchiveName, realPath } from './paths.js';
import { identityOf, statsOf } from './versions.js';
import { Walk } from './walk.js';

export interface ModelListing {
  /** Each is an input for an `Extractor`. `route` is its path below `root`'s real path, links not followed. */
  models: { path: string; route: string; root: string }[];
  skipped: Skipped[];
  /** How many other files there are, by extension. */
  unsupported: Record<string, number>;
}

/**
 * The models that a build of `folder` would find, each once, with no index.
 *
 * @example
 * const { models } = await listModels('parts', { exclude: ['drafts'] });
 */
export async function listModels(
  folder: string,
  { exclude = [] }: { exclude?: string[] } = {},
): Promise<ModelListing> {
  checkPatterns(exclude);
  if (!statsOf(folder)?.isDirectory())
    throw new OctomatchError('ROOT_UNAVAILABLE', `${resolve(folder)} is not a folder`);
  const root = realPath(folder);
  const walk = new Walk([
    { path: root, isFolder: true, excludes: await exclusionOf(exclude, dirname(root)) },
  ]);
  const models: ModelListing['models'] = [];
  const met = new Set<string>();
  for (const found of walk.files()) {
    if (!found || met.size === met.add(identityOf(found.path)).size) continue;
    const { path, route } = found;
    try {
      const members = isArchiveName(path) ? modelsAmong(await listMembers(found), found, walk) : [[]];
      for (const [member] of members) {
        models.push({ path: nameOf({ path, member }), route: nameOf({ path: route, member }), root });
      }
    } catch (error) {
      walk.skipped.push({ path, ...failureOf(error, path) });
    }
  }
  return { models, skipped: walk.skipped, unsupported: walk.unsupported };
}
