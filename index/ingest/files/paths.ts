// A file name may be any bytes, but an id is text. In a name that is not UTF-8, each byte past ASCII is
// written as U+FFFD and two hex digits, which can be undone.
import { isUtf8 } from 'node:buffer';
import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isModelName } from '../../../engine/formats/read-mesh.js';
import type { FileRef } from '../source.js';

const ESCAPED_BYTE = /\uFFFD([89A-F][0-9A-F])/;

/** The text for a name or path as the system gives it. */
export function textOf(raw: Buffer): string {
  const escape = (byte: string): string => `\uFFFD${byte.charCodeAt(0).toString(16).toUpperCase()}`;
  const names = raw.toString('latin1').split(sep);
  return names
    .map((name) => {
      const bytes = Buffer.from(name, 'latin1');
      const plain = isUtf8(bytes) && !ESCAPED_BYTE.test(bytes.toString());
      return plain ? bytes.toString() : name.replace(/[\x80-\xff]/g, escape);
    })
    .join(sep);
}

/** The inverse of `textOf`: what to hand to the system. */
export function nativePath(path: string): string | Buffer {
  if (!path.includes('\uFFFD')) return path;
  return Buffer.concat(path.split(ESCAPED_BYTE).map((part, i) => Buffer.from(part, i % 2 ? 'hex' : 'utf8')));
}

export function realPath(path: string): string {
  return textOf(realpathSync.native(nativePath(path), 'buffer'));
}

export const isArchiveName = (name: string): boolean => /\.zip$/i.test(name);

export const isReadableName = (name: string): boolean => isModelName(name) || isArchiveName(name);

/**
 * The one path that a file is known by: absolute, with every link followed. A link to a file with no
 * known extension, as download caches make them, keeps its own name, since that gives the format.
 */
export function canonicalPath(path: string): string {
  const real = realPath(path);
  return isReadableName(real) ? real : join(realPath(dirname(path)), basename(path));
}

/** The file that a user's path names, which may be `pack.zip!/part.stl`. It need not exist. */
export function locateFile(path: string): FileRef {
  const [, archive, member] = /^(.*?\.zip)!\/(.+)$/is.exec(path) ?? [];
  // A folder may be called `pack.zip!` too, so the path as it stands is tried first.
  for (const file of archive ? [{ path }, { path: archive, member }] : [{ path }]) {
    try {
      return { ...file, path: canonicalPath(file.path) };
    } catch {
      // Reading the file will give the cause.
    }
  }
  return { path: resolve(path) };
}

const withSeparator = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(withSeparator(folder));
}

/** The path, its folder, that folder's folder and so on. */
export function* lineageOf(path: string): Generator<string> {
  for (let last = ''; path !== last; [last, path] = [path, dirname(path)]) yield path;
}

/** Like `join` for a folder and one name, without the cost of normalising. */
export const childOf = (folder: string, name: string): string => withSeparator(folder) + name;
