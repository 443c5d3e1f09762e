import { availableParallelism } from 'node:os';
import { checkInteger } from '../../engine/check.js';
import { createPace } from '../pace.js';
import type { ShapeIndex } from '../shape-index.js';
import { answer, asFailure, type Failure } from './answer.js';
import { extractModels } from './extraction.js';
import type { Finder } from './finder.js';
import { SearchThread } from './search-thread.js';
import { settle, type Settings } from './settings.js';
import { checkQuery, isSubject, type Subject } from './subject.js';
import type { Answer, BatchOptions, Model, Query } from './types.js';

/** A thread takes about half of this to start and warm up, so each must have at least this much to do. */
const WORTH_A_THREAD_MS = 250;
/** How much work a thread is sent at once, and how long this one is timed to tell. */
const CHUNK_MS = 40;

/** Answers queries in their order. */
export async function searchMany(
  index: ShapeIndex,
  finder: Finder,
  queries: readonly Query[],
  options: BatchOptions,
): Promise<Answer[]> {
  const settings = settle(index.defaults, options);
  const threads = checkInteger('threads', options.threads ?? availableParallelism(), 1, 1024);
  finder.checkFilter(settings);
  const prepared = await prepare(index, queries, options);
  const subjects = prepared.filter((each): each is Subject => !('error' in each));
  const found = (await answerAll(index, finder, subjects, settings, { ...options, threads })).values();
  return prepared.map((each) => ('error' in each ? each : found.next().value!));
}

async function prepare(
  { profile }: ShapeIndex,
  queries: readonly Query[],
  options: BatchOptions,
): Promise<(Subject | Failure)[]> {
  const prepared = new Array<Subject | Failure>(queries.length);
  const models: Model[] = [];
  const positions: number[] = [];
  for (const [position, query] of queries.entries()) {
    try {
      const checked = checkQuery(profile, query);
      if (isSubject(checked)) prepared[position] = checked;
      else positions[models.push(checked) - 1] = position;
    } catch (error) {
      prepared[position] = asFailure(error);
    }
  }
  await extractModels(profile, models, options, async (shape, i) => {
    prepared[positions[i]] = await shape.catch(asFailure);
  });
  return prepared;
}

/** Works through the subjects on this thread, and calls in others once it sees that the rest will take long. */
async function answerAll(
  { store, searcher }: ShapeIndex,
  finder: Finder,
  subjects: Subject[],
  settings: Settings,
  options: BatchOptions & { threads: number },
): Promise<Answer[]> {
  const total = subjects.length;
  const answers = new Array<Answer>(total);
  const threads: SearchThread[] = [];
  const feeding: Promise<void>[] = [];
  const errors: unknown[] = [];
  let next = 0;
  let done = 0;
  let msEach = 0;

  const stop = (error: unknown): void => void (errors.push(error), (next = total));
  const feed = async (thread: SearchThread): Promise<void> => {
    while (next < total) {
      const first = next;
      next = Math.min(total, first + Math.ceil(CHUNK_MS / msEach));
      const found = await thread.answer(subjects.slice(first, next));
      found.forEach((each, i) => (answers[first + i] = each));
      done += found.length;
    }
  };
  const recruit = (): void => {
    const worthwhile = Math.min(options.threads, Math.floor(((total - next) * msEach) / WORTH_A_THREAD_MS));
    while (threads.length + 1 < worthwhile) {
      const thread = new SearchThread(store.refresh().path, searcher, settings);
      threads.push(thread);
      // Two chunks at once, so that it has work while this thread is too busy to send more.
      feeding.push(feed(thread).catch(stop), feed(thread).catch(stop));
    }
  };

  const pace = createPace(options);
  let timed = { since: Infinity, count: 0 };
  try {
    while (next < total) {
      const position = next++;
      answers[position] = await answer(store, finder, subjects[position], settings);
      await pace({ stage: 'searching', done: ++done, total });
      const elapsed = performance.now() - timed.since;
      if (elapsed >= CHUNK_MS) {
        msEach = elapsed / (timed.count + 1);
        recruit();
      }
      // The first query pays for loading, and is not timed.
      if (position === 0 || elapsed >= CHUNK_MS) timed = { since: performance.now(), count: 0 };
      else timed.count++;
    }
  } catch (error) {
    stop(error);
  }
  await Promise.all(feeding);
  await Promise.all(threads.map((thread) => thread.close()));
  if (errors.length > 0) throw errors[0];
  if (threads.length > 0) options.onProgress?.({ stage: 'searching', done, total });
  return answers;
}
