import { readFile } from 'node:fs/promises';
import { messageOf, OctomatchError } from '../../engine/errors.js';
import { fileError } from '../../engine/file-errors.js';
import { printable } from '../../engine/formats/reader.js';

/** What an export folder holds. Users' own vectors need only `global`. */
export const FILES = {
  global: 'global.npy',
  fragments: 'fragments.npy',
  ids: 'ids.json',
  profile: 'profile.json',
  entries: 'entries.jsonl',
} as const;

export function invalid(path: string, problem: string): OctomatchError {
  return new OctomatchError('INVALID_FILE', `${path}: ${printable(problem, 400)}`);
}

export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(where, `it is not JSON: ${messageOf(error)}`);
  }
}

/** The text of a file in UTF-8. */
export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw error instanceof TypeError
      ? invalid(path, 'it is not UTF-8 text; save it as UTF-8')
      : fileError(error, 'read', path);
  }
}

export const readJson = async (path: string): Promise<unknown> => parseJson(await readText(path), path);
