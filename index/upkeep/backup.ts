import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Database, Key } from 'lmdb';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { checkObject, checkText } from '../query/arguments.js';
import type { ShapeIndex } from '../shape-index.js';
import { createStore, syncFolder } from '../store/create.js';
import { explain } from '../store/disk.js';
import { DATABASES, transact, type Environment } from '../store/environment.js';
import { checkVacant, DATA_FILE } from '../store/location.js';
import { damaged } from '../store/record.js';
import { Store } from '../store/store.js';
import { inspectApart, pathOf } from './inspect-apart.js';
import type { BackupReport } from './types.js';

const BATCH_BYTES = 2 ** 24;

/**
 * Copies one commit, record by record, and gives its number of shapes. LMDB's own compacting copy cannot be
 * stopped, fails if a page has leaked, and leaves no free list, on which lmdb then crashes.
 */
async function copyRecords(store: Store, copy: Environment, job: JobOptions): Promise<number> {
  const source = store.refresh().environment;
  const { count } = store.state;
  const transaction = source.root.useReadTransaction();
  try {
    const pace = createPace(job);
    const total = DATABASES.reduce((sum, name) => sum + source[name].getCount({ transaction }), 0);
    let done = 0;
    for (const name of DATABASES) {
      const [from, to] = [source[name], copy[name]] as Database<Uint8Array, Key>[];
      const batch: [Key, Uint8Array][] = [];
      let bytes = 0;
      const commit = (): void => {
        // Appending fills each page before it starts the next.
        transact(copy, () =>
          batch.splice(0).forEach(([key, value]) => to.putSync(key, value, { append: true })),
        );
        bytes = 0;
      };
      for (const { key, value } of from.getRange({ transaction })) {
        batch.push([key, Buffer.from(value.subarray(0, value.length))]);
        if ((bytes += value.length) >= BATCH_BYTES) commit();
        await pace({ stage: 'copying', done: ++done, total });
      }
      commit();
    }
    return count;
  } finally {
    transaction.done();
  }
}

/** A damaged copy would pass for a good one until the day it is needed. */
async function checkSound(path: string, job: JobOptions): Promise<void> {
  const { problems } = await inspectApart(path, job);
  const first = problems.find(({ part }) => part !== 'free pages');
  if (first)
    throw damaged(`${first.id ? `${first.id}: ` : ''}${first.message}; verify it before taking a backup`);
}

/**
 * Checks an index, and writes a compact copy of one commit to a new or empty folder. Others may read and write
 * meanwhile. The copy is an index like any other, and appears whole or not at all.
 *
 * @example
 * const { count, bytes } = await backupIndex('parts.index', 'backups/parts.index');
 */
export async function backupIndex(
  index: ShapeIndex | string,
  to: string,
  job: JobOptions = {},
): Promise<BackupReport> {
  const source = pathOf(index);
  const path = resolve(checkText('the path of the backup', to));
  checkVacant(path);
  await checkSound(source, checkObject('options', job));

  // A folder that exists may be a mount point, which nothing can be renamed onto.
  const folder = existsSync(path) ? path : `${path}.partial-${randomUUID().slice(0, 8)}`;
  const store = new Store(source, 'read');
  try {
    let count = 0;
    await createStore(folder, async (copy) => void (count = await copyRecords(store, copy, job)));
    if (folder !== path) {
      // This replaces neither a file nor a folder with anything in it.
      renameSync(folder, path);
      syncFolder(dirname(path));
    }
    return { path, count, bytes: statSync(join(path, DATA_FILE)).size };
  } catch (error) {
    throw explain(error, path, 'write');
  } finally {
    await store.close();
    if (folder !== path && existsSync(folder)) rmSync(folder, { recursive: true });
  }
}
