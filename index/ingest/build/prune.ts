import { dirname } from 'node:path';
import { OctomatchError } from '../../../engine/errors.js';
import { lineageOf } from '../files/paths.js';
import { hasLeft, statsOf } from '../files/versions.js';
import type { FileRef } from '../source.js';
import type { FileEntry } from './ledger.js';
import type { Context, Survey } from './survey.js';

/** The share of an index that may be pruned without `force`. */
const SAFE_SHARE = 0.1;

/** Gives a test of whether the build would have met a file, were it still part of the collection. */
function coverageOf({ roots, walk }: Context, survey: Survey): (file: FileRef) => boolean {
  const unknown = new Set([...walk.skipped.map(({ path }) => path), ...survey.skipped.keys()]);
  const wasVisited = (root: string): boolean => roots.chosen.has(root);
  return ({ path, root }) => {
    if ([...lineageOf(path)].some((each) => unknown.has(each))) return false;
    const around = roots.around(path);
    if (roots.files.get(path)) {
      if (around.some(wasVisited) && hasLeft(path)) return true;
      // With its folder gone too, the drive may just be unmounted.
      return wasVisited(path) && statsOf(dirname(path)) !== undefined;
    }
    if (around.length > 0) return wasVisited(around[0]) || (around.some(wasVisited) && hasLeft(path));
    return wasVisited(root!) && !walk.troubled.has(root!);
  };
}

/** The ids of the built shapes that the build should have met and did not. */
export function findPrunable(context: Context, survey: Survey): string[] {
  const store = context.store.refresh();
  if (survey.metCount >= store.state.count) return [];
  const isCovered = coverageOf(context, survey);
  const ids: string[] = [];
  store.stamps.forEach((stamp, slot) => {
    if (stamp === 0 || survey.hasMet(slot)) return;
    const { id, source } = store.entry(slot);
    if (source?.built && isCovered(source)) ids.push(id);
  });
  return ids.sort();
}

/** Removes the shapes of files that are gone or excluded, and all else that is remembered of such files. */
export function prune(context: Context, survey: Survey): void {
  const { store, ledger, roots, walk, committer, options, report } = context;
  walk.checkStillThere();
  const ids = findPrunable(context, survey);
  const { count } = store.state;
  if (ids.length > SAFE_SHARE * count && !options.force) {
    const advice = 'check that every drive is mounted, see them with --dry-run, and add --force';
    const message = `pruning would remove ${ids.length} of ${count} shapes, which is more than a tenth; ${advice}`;
    if (!options.dryRun) throw new OctomatchError('PRUNE_REFUSED', message);
    report.needsForce = true;
  }
  Object.assign(report, { removed: ids.length, removedIds: ids });
  for (const id of ids) {
    committer.push((writer) => {
      const entry = ledger.entryOf(id) as FileEntry | undefined;
      if (!entry?.source?.built) return;
      ledger.remove(writer, entry);
      if (hasLeft(entry.source.path)) roots.files.delete(entry.source.path);
    });
  }
  const isCovered = coverageOf(context, survey);
  const stale = [...ledger.failures.entries()].filter(
    ([id, file]) => !survey.skipped.has(id) && isCovered(file),
  );
  for (const [id] of stale) committer.push(() => ledger.failures.delete(id));
  committer.flush();
}
