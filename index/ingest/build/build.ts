import { existsSync, rmdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkNumber } from '../../../engine/check.js';
import { OctomatchError } from '../../../engine/errors.js';
import { MODEL_EXTENSIONS } from '../../../engine/formats/read-mesh.js';
import { checkUnit } from '../../../engine/formats/units.js';
import { FILTER_REVISION } from '../../filter/manifest.js';
import { openStore } from '../../open-store.js';
import { checkList, checkObject, checkText } from '../../query/arguments.js';
import type { ShapeIndex } from '../../shape-index.js';
import { holdsIndex } from '../../store/location.js';
import type { Store } from '../../store/store.js';
import { errorOf } from '../failure.js';
import { checkPatterns } from '../files/exclude.js';
import { isReadableName, lineageOf } from '../files/paths.js';
import { resolveWorkerOptions } from '../jobs/worker-options.js';
import { discardIfUnused } from './discard.js';
import type { BuildOptions, BuildReport } from './options.js';
import { locateRoot, type Given } from './roots.js';
import { updateShapes } from './update.js';

/**
 * Indexes the models in some folders and files, and remembers those as roots. With no paths, it refreshes
 * all the roots. Only new and changed files are read, and shapes are committed as they come, so a build that
 * was stopped resumes where it was.
 *
 * @param index An open index, or the path of one, which is created if it is not there.
 * @example
 * const { added, skipped } = await buildIndex('parts.index', ['parts'], { exclude: ['drafts'] });
 */
export async function buildIndex(
  index: ShapeIndex | string,
  paths: string[] = [],
  options: BuildOptions = {},
): Promise<BuildReport> {
  checkOptions(checkObject('options', options));
  const given = checkList('paths', paths).map((path) => locateRoot(checkText('a path', path)));
  const { profile, dryRun, files, signal, onProgress } = options;
  if (typeof index !== 'string') {
    // Opening is what holds a profile against the index's own.
    if (profile) await (await openStore(index.path, { profile, readOnly: true }, false)).close();
    return update(index.store, given, options, () => index.optimize({ signal, onProgress }));
  }
  const mayCreate = !dryRun && (given.length > 0 || files);
  if (mayCreate && !holdsIndex(checkText('the path of the index', index)))
    return buildAnew(resolve(index), given, options);
  const store = await openStore(index, { profile, readOnly: dryRun }, false);
  try {
    return await update(store, given, options);
  } finally {
    await store.close();
  }
}

/** Optimizes only if anything changed since a build last did, which spares loading all that searches. */
async function update(
  store: Store,
  given: Given[],
  options: BuildOptions,
  optimize: () => Promise<void> = () => optimizeAt(store.path, options),
): Promise<BuildReport> {
  const report = await updateShapes(store, given, options);
  const optimized = store.table<string>('optimized');
  const now = (): string => `generation ${store.state.generation}, filter ${FILTER_REVISION}`;
  store.refresh();
  if (options.dryRun || optimized.get('') === now()) return report;
  await optimize();
  store.write(() => optimized.set('', now()));
  return report;
}

async function optimizeAt(path: string, { signal, onProgress }: BuildOptions): Promise<void> {
  const index = await (await import('../../shape-index.js')).ShapeIndex.open(path);
  await index.optimize({ signal, onProgress }).finally(() => index.close());
}

function checkOptions(options: BuildOptions): void {
  resolveWorkerOptions(options);
  checkNumber('queueWaitSeconds', options.queueWaitSeconds ?? 1, 1);
  checkUnit(options.units ?? undefined);
  checkPatterns(options.exclude ?? []);
  for (const path of checkList('files', options.files ?? [])) checkText('a path', path);
}

/** A first build that fails before it has stored a shape, or finds no model, leaves nothing that is its alone. */
async function buildAnew(path: string, given: Given[], options: BuildOptions): Promise<BuildReport> {
  const made = [...lineageOf(path)].filter((folder) => !existsSync(folder));
  const store = await openStore(path, { profile: options.profile, create: true }, false);
  try {
    const report = await update(store, given, options);
    if (store.refresh().state.count === 0 && !report.skipped.some(({ path }) => isReadableName(path)))
      throw nothingFound(report);
    return report;
  } catch (error) {
    try {
      await discardIfUnused(store);
      for (const folder of made) rmdirSync(folder);
    } catch {
      // A folder that is in use stays, and the build's own failure is the one to report.
    }
    throw error;
  } finally {
    await store.close();
  }
}

function nothingFound({ unsupported, skipped: [first] }: BuildReport): OctomatchError {
  if (first) return errorOf(first, first.path);
  const others = Object.keys(unsupported).slice(0, 10).join(', ');
  const found = `found no models${others && `, only files of type ${others}`}`;
  return new OctomatchError('NOT_FOUND', `${found}; expected ${MODEL_EXTENSIONS.join(', ')} or .zip`);
}
