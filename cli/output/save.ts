import { writeFile } from 'node:fs/promises';
import { fileError } from '../../engine/file-errors.js';
import { warn } from './print.js';

/** Writes a file that the user asked for, and says so. */
export async function save(path: string, content: string): Promise<void> {
  await writeFile(path, content).catch((error) => Promise.reject(fileError(error, 'written', path)));
  warn(`Wrote ${path}`);
}
