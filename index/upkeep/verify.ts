import { OctomatchError } from '../../engine/errors.js';
import { manifests } from '../filter/manifest.js';
import { checkFlag, checkObject } from '../query/arguments.js';
import { ShapeIndex } from '../shape-index.js';
import type { Store } from '../store/store.js';
import { auditStore } from './audit.js';
import { inspectApart, pathOf } from './inspect-apart.js';
import type { Problem, VerifyOptions, VerifyReport } from './types.js';

/** Removes what is damaged and lists the rest anew. It looks again, since others may have written meanwhile. */
function removeDamage(store: Store): void {
  store.write((writer) => {
    const { shapes, brokenSlots, mistagged, brokenRecords } = auditStore(store);
    const { entries, signatures, records, blobs } = store.environment;
    for (const slot of brokenSlots) for (const database of [entries, signatures]) database.removeSync(slot);
    for (const key of brokenRecords) records.removeSync(key);
    for (const slot of mistagged) writer.retag(slot);
    writer.relist(shapes);
    manifests(store).delete('');
    blobs.clearSync();
  });
}

/** Returns false if the index cannot be written, and no repair was asked for. */
async function mend(target: ShapeIndex | string, { repair, ...job }: VerifyOptions): Promise<boolean> {
  let index: ShapeIndex | undefined;
  try {
    index = target instanceof ShapeIndex ? target : await ShapeIndex.open(target);
    // A read-only handle is refused before any work is done.
    if (repair) removeDamage(index.store);
    else index.store.write(() => {});
    await index.optimize({ ...job, rebuild: true });
    return true;
  } catch (error) {
    const cannotWrite =
      error instanceof OctomatchError && ['INDEX_READ_ONLY', 'NETWORK_FILESYSTEM'].includes(error.code);
    if (repair || !cannotWrite) throw error;
    return false;
  } finally {
    if (index !== target) await index?.close();
  }
}

/** Whether `repair` can deal with these. Nothing is written to a store whose own pages are in doubt. */
export const isRepairable = (problems: Problem[]): boolean =>
  problems.every(({ part }) => part !== 'store' && part !== 'free pages');

/**
 * Checks every checksum, and that the ids, entries, signatures and graph agree. Others may write meanwhile.
 * If the graph alone is damaged it is rebuilt, which loses nothing. Other damage is left unless `repair` is set.
 *
 * @param index An open index or, as a damaged one may not open, its path.
 * @example
 * const { ok, problems } = await verifyIndex('parts.index');
 */
export async function verifyIndex(
  index: ShapeIndex | string,
  options: VerifyOptions = {},
): Promise<VerifyReport> {
  const repair = checkFlag('repair', checkObject('options', options).repair);
  const path = pathOf(index);
  const found = await inspectApart(path, options);
  const ok = found.problems.length === 0;
  const mayMend = repair
    ? isRepairable(found.problems)
    : found.problems.every(({ part }) => part === 'filter');
  if (ok || !mayMend || !(await mend(index, options))) return { ok, ...found, repaired: [] };

  const left = await inspectApart(path, options);
  const remaining = new Set(left.problems.map((problem) => JSON.stringify(problem)));
  const repaired = found.problems.filter((problem) => !remaining.has(JSON.stringify(problem)));
  return { ok: remaining.size === 0, ...left, repaired };
}
