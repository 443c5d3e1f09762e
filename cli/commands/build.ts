import { readFile } from 'node:fs/promises';
import { UNITS, type Unit } from '../../engine/formats/units.js';
import { buildIndex } from '../../index/ingest/build/build.js';
import { DEFAULT_QUEUE_WAIT_SECONDS, type BuildReport } from '../../index/ingest/build/options.js';
import { MAX_TIMEOUT_SECONDS } from '../../index/ingest/jobs/worker-options.js';
import { defineCommand, type Job } from '../command.js';
import { reportSkipped } from '../exit.js';
import { choice, flag, number, repeated, text, usageError } from '../option.js';
import { counted, formatCount, formatDuration } from '../output/format.js';
import { print, printJson, printLines, warn } from '../output/print.js';
import { PROFILE, WORKERS } from '../shared-options.js';

export default defineCommand({
  usage: 'build <index> [paths..]',
  summary: 'Create an index, or bring it up to date',
  details:
    'Only new and changed files are read, and a build that was stopped resumes. The index remembers its ' +
    'paths with their --exclude and --units, and refreshes them all when none is given.',
  positionals: { index: 'The index directory', paths: 'Folders, model files and ZIP archives' },
  options: {
    ...PROFILE,
    ...WORKERS,
    units: choice('The unit of files that state none', [...(Object.keys(UNITS) as Unit[]), 'none']),
    exclude: repeated(text('Leave out files and folders that match this glob')),
    'no-exclude': flag('Drop the remembered --exclude patterns', { conflicts: 'exclude' }),
    'files-from': text('Read more paths from this file, one a line; - is standard input'),
    prune: flag('Remove shapes whose files are gone or excluded'),
    force: flag('Let --prune remove more than a tenth of the index'),
    'dry-run': flag('Show what would be done, and change nothing'),
    retry: flag('Read files again that failed before'),
    timeout: number('Give up on one file after this many seconds', {
      min: 0.001,
      max: MAX_TIMEOUT_SECONDS,
      defaultDescription: '120, and 5 a megabyte',
    }),
    queue: text('Hand extraction to the workers of this Redis or Valkey URL', { conflicts: 'workers' }),
    'queue-wait': number('Seconds to wait for a worker, or for a server that has gone away', {
      min: 1,
      defaultDescription: String(DEFAULT_QUEUE_WAIT_SECONDS),
    }),
    forget: flag('Forget these paths as roots, and remove their shapes', {
      conflicts: ['prune', 'units', 'exclude', 'files-from', 'profile'],
    }),
  },
  examples: [
    ['build parts.index parts', 'Index a folder'],
    ['build parts.index --prune', 'Refresh it, and drop the files that are gone'],
    ['build parts.index legacy --units in --exclude "*-old.stl"', 'Add a folder that was drawn in inches'],
    ['build parts.index /mnt/parts --queue redis://queue.local', 'Extract on other machines'],
  ],

  async run({ index, paths, json, units, exclude, noExclude, filesFrom, timeout, forget, ...rest }, job) {
    if (rest.force && !rest.prune)
      throw usageError('--force is given without --prune; expected both or neither');
    if (forget) return runForget(index, paths, { ...rest, json }, job);
    const files = filesFrom === undefined ? undefined : await readList(filesFrom);
    const started = performance.now();
    const report = await buildIndex(index, paths, {
      ...rest,
      ...job,
      files,
      units: units === 'none' ? null : units,
      exclude: noExclude ? [] : exclude,
      timeoutSeconds: timeout,
      queueWaitSeconds: rest.queueWait,
      onNotice: warn,
    });
    reportSkipped(report.skipped);
    if (json) printJson(report);
    else printReport(report, rest.dryRun, performance.now() - started);
  },
});

async function readList(path: string): Promise<string[]> {
  const { parseFileList } = await import('../../index/ingest/files/file-list.js');
  return parseFileList(path === '-' ? Buffer.concat(await process.stdin.toArray()) : await readFile(path));
}

async function runForget(
  path: string,
  roots: string[],
  { dryRun, json }: { dryRun: boolean; json: boolean },
  job: Job,
): Promise<void> {
  if (roots.length === 0) throw usageError('--forget is given no path; expected the roots to forget');
  const { withIndex } = await import('../with-index.js');
  const { forgetRoots } = await import('../../index/ingest/build/forget.js');
  const ids = await withIndex(path, dryRun ? 'read' : 'write', (index) =>
    forgetRoots(index, roots, { ...job, dryRun }),
  );
  if (json)
    printJson({ added: 0, updated: 0, unchanged: 0, removed: ids.length, removedIds: ids, skipped: [] });
  else print(`${dryRun ? 'Would remove' : 'Removed'} ${counted(ids.length, 'shape')}.`);
}

function printReport(report: BuildReport, dryRun: boolean, milliseconds: number): void {
  const { added, updated, unchanged, moved, removed, skipped, prunable } = report;
  if (dryRun) printLines(report.removedIds.map((id) => `would remove ${id}`));
  const counts = Object.entries({ added, updated, moved, unchanged, removed, skipped: skipped.length })
    .filter(([what, count]) => count > 0 || what === 'added')
    .map(([what, count]) => `${formatCount(count)} ${what}`)
    .join(', ');
  print(dryRun ? `Dry run, nothing changed: ${counts}.` : `${counts} in ${formatDuration(milliseconds)}.`);

  const others = Object.entries(report.unsupported).sort((a, b) => b[1] - a[1]);
  const shown = others.slice(0, 12).map(([extension, count]) => `${formatCount(count)} ${extension}`);
  if (others.length > shown.length) shown.push(counted(others.length - shown.length, 'more type'));
  if (others.length > 0) print(`Unsupported files: ${shown.join(', ')}.`);
  if (prunable)
    warn(`The files of ${counted(prunable, 'shape')} are gone or excluded; --prune removes the shapes.`);
  if (report.needsForce) warn('That is more than a tenth of the index, so --prune needs --force.');
}
