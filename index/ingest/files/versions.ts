import { statSync, type Stats } from 'node:fs';
import type { Versions } from '../source.js';
import { canonicalPath, nativePath } from './paths.js';

/** Follows links. Gives nothing if the file cannot be reached, whatever the cause. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(nativePath(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Whether no file is known by this canonical path any more: it is gone, or a link has taken its place.
 * If the system cannot tell, the file has not left.
 */
export function hasLeft(path: string): boolean {
  try {
    return canonicalPath(path) !== path;
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!);
  }
}

/** Equal for two paths of one file or folder, and empty if it cannot be reached. */
export function identityOf(path: string): string {
  try {
    // Inode numbers can pass what a double holds exactly.
    const { dev, ino } = statSync(nativePath(path), { bigint: true });
    return ino === 0n ? path : `${dev} ${ino}`;
  } catch {
    return '';
  }
}

/**
 * Changes whenever the file may have. The status time is in it because copying tools restore the
 * modification time, and an edited binary STL often keeps its size.
 */
export function versionOf(stats: Stats | undefined): string {
  if (!stats) return '';
  const microseconds = (ms: number): number => Math.round(ms * 1000);
  return `${stats.size} ${microseconds(stats.mtimeMs)} ${microseconds(stats.ctimeMs)}`;
}

export const sizeIn = (version: string): number => parseInt(version);

/** Whether a model whose file now has `version` is as it was `then`. */
export function isCurrent(then: Versions, version: string): boolean {
  if (then.version !== version) return false;
  return then.sideFiles?.every(([path, before]) => versionOf(statsOf(path)) === before) ?? true;
}
