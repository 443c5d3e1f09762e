import { Readable } from 'node:stream';
import { OctomatchError } from '../../../engine/errors.js';
import { createPace } from '../../pace.js';
import type { Store } from '../../store/store.js';
import { Committer } from '../committer.js';
import { realPath } from '../files/paths.js';
import { Walk } from '../files/walk.js';
import type { Executor } from '../jobs/executor.js';
import { Ledger } from './ledger.js';
import { DEFAULT_QUEUE_WAIT_SECONDS, type BuildOptions, type BuildReport } from './options.js';
import { findPrunable, prune } from './prune.js';
import { Roots, type Given } from './roots.js';
import { Survey, type Context, type Task } from './survey.js';

/** How far the survey runs ahead of extraction. Up to this many files, progress has a total from the start. */
const TASKS_AHEAD = 200_000;

/** So many entries are read in less time than a build takes to start. */
const QUICK_LOOK = 10_000;

async function openQueue(url: string, options: BuildOptions): Promise<Executor> {
  const { QueueExecutor } = await import('../../queue/queue-executor.js');
  return QueueExecutor.open(url, {
    ...options,
    waitSeconds: options.queueWaitSeconds ?? DEFAULT_QUEUE_WAIT_SECONDS,
  });
}

/** Extracts and commits all that the survey finds. What that takes is loaded with the first task. */
async function takeIn(context: Context, survey: Survey, queue?: Executor): Promise<void> {
  const { signal, onProgress, workers, timeoutSeconds } = context.options;
  const progress: { stage: string; done: number; total?: number } = { stage: 'extracting', done: 0 };
  let started = false;
  const tasks = survey.tasks(createPace({ signal, onProgress: (scan) => started || onProgress?.(scan) }));
  const first = await tasks.next();
  if (first.done) return;
  started = true;

  async function* counted(): AsyncGenerator<Task> {
    let count = 1;
    yield first.value;
    for await (const task of tasks) {
      count++;
      yield task;
    }
    progress.total = count;
  }
  const [{ Intake }, { forEachConcurrently }, { LocalExecutor }, { checkProfile }] = await Promise.all([
    import('./intake.js'),
    import('../jobs/concurrently.js'),
    import('../jobs/local-executor.js'),
    import('../extractor.js'),
  ]);
  await checkProfile(context.store.profile);
  const executor = queue ?? new LocalExecutor({ workers, timeoutSeconds });
  try {
    const intake = new Intake(context, survey, executor);
    const ahead = Readable.from(counted(), { highWaterMark: TASKS_AHEAD });
    await forEachConcurrently<Task>(
      ahead,
      { capacity: () => executor.capacity, signal },
      async (task, signal) => {
        await intake.take(task, signal);
        progress.done++;
        onProgress?.({ ...progress });
      },
    );
  } finally {
    // The survey may still be running ahead, and must not outlive the build.
    await tasks.return(undefined);
    if (!queue) await executor.close();
  }
}

/** Brings the shapes up to date with the given roots, or with those that are remembered. */
export async function updateShapes(
  store: Store,
  paths: Given[],
  options: BuildOptions,
): Promise<BuildReport> {
  const { dryRun } = options;
  const roots = new Roots(store.refresh());
  await roots.choose(paths, options);
  if (paths.length === 0 && !options.files && roots.chosen.size === 0) {
    throw new OctomatchError('INVALID_ARGUMENT', `${store.path} remembers no roots; expected paths to index`);
  }

  const report: BuildReport = {
    added: 0,
    updated: 0,
    unchanged: 0,
    moved: 0,
    removed: 0,
    removedIds: [],
    skipped: [],
    unsupported: {},
  };
  const walk = new Walk(await roots.starts(), [realPath(store.path)]);
  const committer = dryRun ? { push(): void {}, flush(): void {} } : new Committer(store);
  const context: Context = { store, ledger: new Ledger(store), roots, walk, committer, options, report };
  const survey = new Survey(context);
  // Opened first, so that a wrong address changes nothing, and shows even when there is nothing to do.
  const queue = options.queue === undefined ? undefined : await openQueue(options.queue, options);
  try {
    // A read-only index is refused here, before any work is done.
    if (!dryRun && (roots.changed || store.readOnly)) store.write(() => roots.save());
    await takeIn(context, survey, queue);
    committer.flush();
    if (report.moved > 0) (await import('./forget.js')).forgetVacatedRoots(context);
  } finally {
    await queue?.close();
    committer.flush();
  }

  if (options.prune) prune(context, survey);
  // Looking costs time for each shape that was not met, which must not outweigh the build itself.
  else if (store.state.count - survey.metCount <= Math.max(survey.metCount, QUICK_LOOK))
    report.prunable = findPrunable(context, survey).length;

  const skipped = [...roots.skipped, ...walk.skipped, ...survey.skipped.values()];
  return {
    ...report,
    skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)),
    unsupported: walk.unsupported,
  };
}
