import { open, rename, rm, stat } from 'node:fs/promises';
import { OctomatchError } from '../../engine/errors.js';
import { fileError } from '../../engine/file-errors.js';

export type RowWriter = (rows: Float32Array) => Promise<void>;

/**
 * Lends `work` a writer of rows. The file is opened first, so that a bad path costs no wait, and takes
 * its name last, so that a run that fails leaves an earlier matrix as it was.
 */
export async function withMatrixFile<T>(path: string, work: (write: RowWriter) => Promise<T>): Promise<T> {
  const unwritable = (error: unknown): never => {
    throw fileError(error, 'written', path);
  };
  if ((await stat(path).catch(() => undefined))?.isFile() === false) {
    throw new OctomatchError('UNWRITABLE_FILE', `${path}: cannot be written: it is not a regular file`);
  }
  const partial = `${path}.${process.pid}.partial`;
  const file = await open(partial, 'wx').catch(unwritable);
  try {
    const result = await work((rows) => file.appendFile(new Uint8Array(rows.buffer)).catch(unwritable));
    await file.close();
    await rename(partial, path).catch(unwritable);
    return result;
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
