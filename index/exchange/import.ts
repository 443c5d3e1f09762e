import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { layoutOf } from '../../engine/layout.js';
import type { Signature } from '../../engine/signature.js';
import { forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { ShapeIndex } from '../shape-index.js';
import type { Entry, StoredEntry } from '../store/entry.js';
import { holdsIndex } from '../store/location.js';
import type { Store } from '../store/store.js';
import { readEntries } from './entries-file.js';
import { FILES, invalid } from './files.js';
import { openSignatures, type SignatureFolder } from './open-signatures.js';

export interface ImportReport {
  /** The rows in the folder: the sum of the next three. */
  imported: number;
  added: number;
  /** Shapes that replaced another signature of the same id. */
  updated: number;
  unchanged: number;
  /** How many shapes the index now holds. */
  count: number;
}

const BATCH_WORDS = 2 ** 24;
const BATCH_SHAPES = 20_000;

/**
 * Adds the signatures in a folder to an index: what `exportSignatures` wrote, or your own vectors as `global.npy`
 * and, if you have them, `fragments.npy` and `ids.json`. Nothing changes unless the whole folder can be used.
 *
 * @param target An open index, or a path. If the path holds no index, one is made that suits the vectors.
 * @example
 * const { added } = await importSignatures('embeddings.index', 'embeddings');
 */
export async function importSignatures(
  target: ShapeIndex | string,
  folder: string,
  { signal, onProgress }: JobOptions = {},
): Promise<ImportReport> {
  const job = { signal, onProgress };
  let index = target instanceof ShapeIndex ? target : undefined;
  try {
    if (typeof target === 'string' && holdsIndex(target)) index = await ShapeIndex.open(target);
    const source = await openSignatures(folder, { ...job, profile: index?.profile });
    await check(folder, source, index?.store, job);
    index ??= await ShapeIndex.open(target as string, { create: true, profile: source.profile });
    const counts = await putSignatures(index.store, source, job);
    await putEntries(index.store, folder, source.ids, job);
    await index.optimize(job);
    return { imported: source.ids.length, ...counts, count: index.count };
  } finally {
    if (index !== target) await index?.close();
  }
}

function storedEntry(store: Store, id: string): StoredEntry | undefined {
  const slot = store.slotOf(id);
  return slot === undefined ? undefined : store.entry(slot);
}

const holds = ({ checksum }: StoredEntry, { words }: Signature): boolean =>
  checksum === crc32(bytesOf(words));

/** Reads all of the folder once, so that a fault in its last row is found before the first is stored. */
async function check(
  folder: string,
  source: SignatureFolder,
  store: Store | undefined,
  job: JobOptions,
): Promise<void> {
  const { ids, signatures } = source;
  const numbered = !existsSync(join(folder, FILES.ids));
  await forEachPaced(signatures(), { ...job, stage: 'checking', total: ids.length }, (signature, row) => {
    const known = numbered && store && storedEntry(store.refresh(), ids[row]);
    if (known && !holds(known, signature)) {
      throw invalid(
        folder,
        `row ${row} would replace the shape of that number; name the rows in ${FILES.ids}`,
      );
    }
  });
  const entries = readEntries(folder);
  while (!(await entries.next()).done) job.signal?.throwIfAborted();
}

async function putSignatures(
  store: Store,
  { ids, signatures }: SignatureFolder,
  job: JobOptions,
): Promise<Pick<ImportReport, 'added' | 'updated' | 'unchanged'>> {
  const counts = { added: 0, updated: 0, unchanged: 0 };
  const size = Math.min(BATCH_SHAPES, Math.ceil(BATCH_WORDS / layoutOf(store.profile).words));
  const batch: [string, Signature][] = [];
  await forEachPaced(signatures(), { ...job, stage: 'importing', total: ids.length }, (signature, row) => {
    if (batch.push([ids[row], signature]) < size && row < ids.length - 1) return;
    store.write((writer) => {
      for (const [id, signature] of batch.splice(0)) {
        const known = storedEntry(store, id);
        if (known && holds(known, signature)) counts.unchanged++;
        else counts[writer.put({ id, metadata: known?.metadata }, signature) ? 'updated' : 'added']++;
      }
    });
  });
  return counts;
}

/** Entries go by id and not by row, so that they stay right when a user drops or reorders rows. */
async function putEntries(
  store: Store,
  folder: string,
  ids: string[],
  { signal }: JobOptions,
): Promise<void> {
  let imported: Set<string> | undefined;
  const batch: Entry[] = [];
  const flush = (): void =>
    store.write((writer) => {
      for (const entry of batch.splice(0)) {
        const known = storedEntry(store, entry.id);
        const metadata = entry.metadata && { ...known?.metadata, ...entry.metadata };
        if (known) writer.update(entry.id, { ...known, ...entry, ...(metadata && { metadata }) });
      }
    });
  for await (const entry of readEntries(folder)) {
    signal?.throwIfAborted();
    if ((imported ??= new Set(ids)).has(entry.id) && batch.push(entry) === BATCH_SHAPES) flush();
  }
  if (batch.length > 0) flush();
}
