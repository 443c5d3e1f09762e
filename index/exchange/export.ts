import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, rename, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { fileError } from '../../engine/file-errors.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { FRAGMENTS } from '../../engine/profile.js';
import { signatureValues } from '../../engine/signature.js';
import { createPace } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { checkIndex, checkText } from '../query/arguments.js';
import { idsInOrder } from '../query/names.js';
import type { ShapeIndex } from '../shape-index.js';
import type { Store } from '../store/store.js';
import { FILES } from './files.js';
import { npyHeader } from './npy.js';
import { blockSize } from './vector-profile.js';

export interface ExportReport {
  exported: number;
  /** The second axis of `global.npy`. */
  globalSize: number;
  /** The third axis of `fragments.npy`. */
  fragmentSize: number;
}

type Outputs = Record<keyof typeof FILES, FileHandle>;

const BATCH_VALUES = 2 ** 21;
const BATCH_SHAPES = 4096;

/**
 * Writes an index's signatures to a folder as NumPy arrays, in the order of their ids. Other processes may write
 * to the index meanwhile: every shape that stays in it is exported once.
 *
 * @example
 * const { exported } = await exportSignatures(index, 'exported');
 */
export async function exportSignatures(
  index: ShapeIndex,
  folder: string,
  options: JobOptions = {},
): Promise<ExportReport> {
  checkIndex('the index', index);
  checkReplaceable(checkText('the folder', folder));
  // The files take their names only when all are whole, so a failure leaves an earlier export as it was.
  const staging = join(folder, `.export-${randomUUID()}`);
  const outputs: Partial<Outputs> = {};
  try {
    await mkdir(staging, { recursive: true });
    for (const [part, name] of Object.entries(FILES))
      outputs[part as keyof Outputs] = await open(join(staging, name), 'w');
    const report = await writeAll(index.store, outputs as Outputs, options);
    for (const output of Object.values(outputs)) await output.close();
    for (const name of Object.values(FILES)) await rename(join(staging, name), join(folder, name));
    return report;
  } catch (error) {
    throw fileError(error, 'written', folder);
  } finally {
    await Promise.allSettled(Object.values(outputs).map((output) => output.close()));
    if (existsSync(staging)) await rm(staging, { recursive: true });
  }
}

/** Storing rounds a user's own vectors, so their files must never be overwritten with ours. */
function checkReplaceable(folder: string): void {
  const present = Object.values(FILES).filter((name) => existsSync(join(folder, name)));
  if (present.length === 0 || present.length === Object.keys(FILES).length) return;
  const message = `${folder} holds a ${present[0]} that is not part of an export; choose another folder`;
  throw new OctomatchError('UNWRITABLE_FILE', message);
}

async function writeAll(store: Store, outputs: Outputs, options: JobOptions): Promise<ExportReport> {
  const { profile } = store;
  const [globalSize, fragmentSize] = [blockSize(profile.global), blockSize(profile.fragment)];
  const batch = Math.min(BATCH_SHAPES, Math.ceil(BATCH_VALUES / (globalSize + FRAGMENTS * fragmentSize)));
  const globals = new Float32Array(batch * globalSize);
  const fragments = new Float32Array(batch * FRAGMENTS * fragmentSize);
  const headers = (count: number): [FileHandle, Buffer][] => [
    [outputs.global, npyHeader([count, globalSize])],
    [outputs.fragments, npyHeader([count, FRAGMENTS, fragmentSize])],
  ];
  for (const [output, header] of headers(0)) await output.writeFile(header);
  await outputs.ids.writeFile('[');

  const pace = createPace(options);
  let exported = 0;
  for (let ids = nextIds(store, batch); ids.length > 0; ids = nextIds(store, batch, ids.at(-1))) {
    let entries = '';
    ids.forEach((id, row) => {
      const slot = store.slotOf(id)!;
      const values = signatureValues(profile, store.signature(slot));
      globals.set(values.global, row * globalSize);
      values.fragments.forEach((block, i) => fragments.set(block, (FRAGMENTS * row + i) * fragmentSize));
      const { measures, metadata } = store.entry(slot);
      if (measures || metadata) entries += `${JSON.stringify({ id, measures, metadata })}\n`;
    });
    await Promise.all([
      outputs.global.writeFile(bytesOf(globals.subarray(0, ids.length * globalSize))),
      outputs.fragments.writeFile(bytesOf(fragments.subarray(0, ids.length * FRAGMENTS * fragmentSize))),
      outputs.ids.writeFile(`${exported > 0 ? ',' : ''}\n${ids.map((id) => JSON.stringify(id)).join(',\n')}`),
      outputs.entries.writeFile(entries),
    ]);
    exported += ids.length;
    await pace({ stage: 'exporting', done: exported, total: Math.max(exported, store.state.count) });
  }

  for (const [output, header] of headers(exported)) await output.write(header, 0, header.length, 0);
  await outputs.ids.writeFile('\n]\n');
  await outputs.profile.writeFile(`${JSON.stringify({ ...profile, ...store.state.defaults }, null, 2)}\n`);
  return { exported, globalSize, fragmentSize };
}

function nextIds(store: Store, count: number, after?: string): string[] {
  const ids: string[] = [];
  for (const id of idsInOrder(store.refresh(), after)) if (ids.push(id) === count) break;
  return ids;
}
