import { OctomatchError } from '../../engine/errors.js';
import { pause } from '../exchange/pace.js';
import type { JobOptions } from '../progress.js';
import type { ShapeIndex } from '../shape-index.js';
import { extractModels } from './extraction.js';
import type { Finder } from './finder.js';
import { settle } from './settings.js';
import { checkQuery, isSubject, type Subject } from './subject.js';
import type { Answer, Model, Query, SearchOptions } from './types.js';

type Failure = { error: OctomatchError };

/** Gives back a fault of one query, and throws what would fail every query alike. */
function asFailure(error: unknown): Failure {
  if (error instanceof OctomatchError && !error.code.startsWith('INDEX_')) return { error };
  throw error;
}

function attempt<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    return asFailure(error);
  }
}

/** Answers queries in their order. */
export async function searchMany(
  index: ShapeIndex,
  finder: Finder,
  queries: readonly Query[],
  options: SearchOptions & JobOptions,
): Promise<Answer[]> {
  const { store, profile } = index;
  const settings = settle(index.defaults, options);
  const checked = queries.map((query) => attempt(() => checkQuery(profile, query)));
  const waiting = [...checked.keys()].filter((i) => !('error' in checked[i] || isSubject(checked[i])));
  const models = waiting.map((i) => checked[i] as Model);
  await extractModels(profile, models, options, async (shape, position) => {
    checked[waiting[position]] = await shape.catch(asFailure);
  });

  const answers: Answer[] = [];
  for (const subject of checked as (Subject | Failure)[]) {
    try {
      if ('error' in subject) throw subject.error;
      store.refresh();
      const { extents = null, unit = null } = finder.measuresOf(subject) ?? {};
      answers.push({ results: await finder.find(subject, settings), extents, unit });
    } catch (error) {
      answers.push(asFailure(error));
    }
    await pause(options, 'searching', answers.length, queries.length);
  }
  return answers;
}
