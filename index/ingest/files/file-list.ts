import { OctomatchError } from '../../../engine/errors.js';
import { textOf } from './paths.js';

/** The paths in a list that has one a line or, as `find -print0` writes it, a NUL after each. */
export function parseFileList(bytes: Uint8Array): string[] {
  // As Latin-1, every byte comes through, since a name need not be UTF-8.
  const text = Buffer.from(bytes)
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '');
  if (/^(\xff\xfe|\xfe\xff)/.test(text)) {
    throw new OctomatchError('INVALID_FILE', 'the list of files is UTF-16; expected UTF-8');
  }
  const paths = text.split(text.includes('\0') ? '\0' : /[\r\n]+/).filter((path) => path.trim() !== '');
  return paths.map((path) => textOf(Buffer.from(path, 'latin1')));
}
