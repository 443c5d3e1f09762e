import { OctomatchError } from '../../engine/errors.js';
import type { Store } from '../store/store.js';
import type { Finder } from './finder.js';
import type { Settings } from './settings.js';
import type { Subject } from './subject.js';
import type { Answer } from './types.js';

/** Gives back a fault of one query, and throws what would fail every query alike. */
export function asFailure(error: unknown): { error: OctomatchError } {
  if (error instanceof OctomatchError && !error.code.startsWith('INDEX_')) return { error };
  throw error;
}

export function answerAll(
  store: Store,
  finder: Finder,
  subjects: (Subject | { error: OctomatchError })[],
  settings: Settings,
): Answer[] {
  store.refresh();
  return subjects.map((subject) => {
    try {
      return 'error' in subject ? subject : { results: finder.find(subject, settings) };
    } catch (error) {
      return asFailure(error);
    }
  });
}
