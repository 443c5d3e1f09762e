// Failures of the file system, as our errors and in the system's words.
import { getSystemErrorMap } from 'node:util';
import { messageOf, OctomatchError } from './errors.js';

export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && 'syscall' in error;

/** Such as "no such file or directory", without the code, the call and the path. */
export function systemReason(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

/** For a caller that puts the name in front itself. */
export function unreadable(cause: unknown): OctomatchError {
  return new OctomatchError('UNREADABLE_FILE', `cannot be read: ${systemReason(cause)}`, { cause });
}

/** Turns an error of the file system into ours, and leaves any other as it is. */
export function fileError(error: unknown, action: 'read' | 'written', path: string): unknown {
  if (!isSystemError(error)) return error;
  const code =
    action === 'read' ? 'UNREADABLE_FILE' : error.code === 'ENOSPC' ? 'DISK_FULL' : 'UNWRITABLE_FILE';
  return new OctomatchError(code, `${path}: cannot be ${action}: ${systemReason(error)}`, { cause: error });
}
