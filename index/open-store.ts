import { resolve } from 'node:path';
import { OctomatchError } from '../engine/errors.js';
import { recipeOf, type Profile } from '../engine/profile.js';
import { badArgument, checkFlag, checkText } from './query/arguments.js';
import { resolveProfile } from './resolve-profile.js';
import { createEmptyStore, removeDrafts } from './store/create.js';
import { holdsIndex } from './store/location.js';
import { Store } from './store/store.js';

export interface CreateOptions {
  /** A profile, its name, or the path of its `.json` file. An index keeps its profile for good. */
  profile?: string | Profile;
}

export interface OpenOptions extends CreateOptions {
  readOnly?: boolean;
  /** Makes the index if there is none. One that exists must have `profile`, if that is given. */
  create?: boolean;
  /** Keeps all signatures in memory from the first search on, which makes searches faster. They must fit in 3.5 GiB. */
  inMemory?: boolean;
}

/** Opens a store, or makes one. With `fresh`, there must be none yet. */
export async function openStore(path: string, options: OpenOptions, fresh: boolean): Promise<Store> {
  checkText('the path of the index', path);
  const readOnly = checkFlag('readOnly', options.readOnly);
  const create = fresh || checkFlag('create', options.create);
  if (create && readOnly) throw badArgument('readOnly', readOnly, 'false for an index that may be created');
  if (fresh || (create && !holdsIndex(path))) {
    try {
      await createEmptyStore(resolve(path), await resolveProfile(options.profile));
    } catch (error) {
      // Another process may have made it first.
      if (fresh || (error as OctomatchError).code !== 'INDEX_EXISTS') throw error;
    }
  }
  const wanted = options.profile === undefined ? undefined : await resolveProfile(options.profile);
  const store = new Store(path, readOnly ? 'read' : 'write');
  if (!readOnly) removeDrafts(store.path);
  if (!wanted || recipeOf(wanted) === recipeOf(store.profile)) return store;
  await store.close();
  const [found, expected] = [store.profile, wanted].map(
    (profile) => `${profile.name} (${recipeOf(profile)})`,
  );
  throw new OctomatchError(
    'PROFILE_MISMATCH',
    `${store.path} has the profile ${found}; expected ${expected}`,
  );
}
