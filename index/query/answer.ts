import { OctomatchError } from '../../engine/errors.js';
import type { Store } from '../store/store.js';
import type { Finder } from './finder.js';
import type { Settings } from './settings.js';
import type { Subject } from './subject.js';
import type { Answer } from './types.js';

export type Failure = { error: OctomatchError };

/** Gives back a fault of one query, and throws what would fail every query alike. */
export function asFailure(error: unknown): Failure {
  if (error instanceof OctomatchError && !error.code.startsWith('INDEX_')) return { error };
  throw error;
}

/** One query of a batch, on whichever thread. */
export async function answer(
  store: Store,
  finder: Finder,
  subject: Subject,
  settings: Settings,
): Promise<Answer> {
  try {
    store.refresh();
    const { extents = null, unit = null } = finder.measuresOf(subject) ?? {};
    return { results: await finder.find(subject, settings), extents, unit };
  } catch (error) {
    return asFailure(error);
  }
}
