// What an index asks of its disk, and the errors when it does not get it.
import { existsSync, realpathSync, statfsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { messageOf, OctomatchError } from '../../engine/errors.js';
import { damaged } from './record.js';

/** By the magic numbers of Linux's statfs(2). */
const NETWORK_TYPES: Record<number, string> = {
  0x6969: 'NFS',
  0x517b: 'SMB',
  0xff534d42: 'SMB',
  0xfe534d42: 'SMB',
};
const LEAST_FREE_BYTES = 2 ** 16;

/** The network protocol under a path, if any, given the lines of macOS's `mount`. */
export function protocolInMounts(mounts: string, path: string): string | undefined {
  const [innermost] = [...mounts.matchAll(/ on (\/.*) \((\w+)[,)]/g)]
    .filter(([, point]) => point === '/' || `${path}/`.startsWith(`${point}/`))
    .sort((a, b) => b[1].length - a[1].length);
  return { nfs: 'NFS', smbfs: 'SMB' }[innermost?.[2]];
}

function protocolOf(path: string): string | undefined {
  if (!existsSync(path) && dirname(path) !== path) return protocolOf(dirname(path));
  // A mapped drive resolves to its share.
  if (process.platform === 'win32') return realpathSync.native(path).startsWith('\\\\') ? 'SMB' : undefined;
  if (process.platform !== 'darwin') return NETWORK_TYPES[statfsSync(path).type >>> 0];
  // macOS numbers its file systems as it loads them, so only their names can be trusted.
  const { execFileSync } = createRequire(import.meta.url)(
    'node:child_process',
  ) as typeof import('node:child_process');
  return protocolInMounts(execFileSync('/sbin/mount', { encoding: 'utf8' }), realpathSync.native(path));
}

/** LMDB's locks live in shared memory, which a network does not keep in step. */
export function checkLocal(path: string): void {
  const protocol = protocolOf(path);
  if (!protocol) return;
  const advice = 'put the index on a local disk; the models may stay where they are';
  throw new OctomatchError(
    'NETWORK_FILESYSTEM',
    `${path} is on ${protocol}, where an index is unsafe to write: ${advice}`,
  );
}

function diskFull(path: string, what: string, cause?: unknown): OctomatchError {
  return new OctomatchError(
    'DISK_FULL',
    `cannot write ${path}: ${what}; nothing that was committed is lost`,
    { cause },
  );
}

/** LMDB fills a new lock file through a map, and on a full disk that raises a signal. */
export function checkRoom(path: string): void {
  const { blocks, bavail, bsize } = statfsSync(path);
  // Some file systems report no size at all.
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw diskFull(path, 'the disk is full');
}

/** Our error for one from LMDB, whose codes are numbers, or from the system. Any other comes back as it is. */
export function explain(error: unknown, path: string, doing: 'read' | 'write'): unknown {
  const { code, syscall } = (error ?? {}) as { code?: string | number; syscall?: string };
  if (!syscall && (typeof code !== 'number' || error instanceof DOMException)) return error;
  const is = (...names: (keyof typeof constants.errno)[]): boolean =>
    names.some((name) => code === name || code === constants.errno[name]);
  const reason = messageOf(error).split('\n')[0];
  if (is('ENOSPC', 'EDQUOT')) return diskFull(path, 'the disk is full', error);
  if (is('EFBIG')) return diskFull(path, 'the file has reached the largest size allowed', error);
  // LMDB reports a short write as EIO.
  if (doing === 'write' && is('EIO')) return diskFull(path, 'the disk is full or failing', error);
  if (/MDB_(CORRUPTED|PAGE_NOTFOUND|INVALID|INCOMPATIBLE)/.test(reason)) return damaged(reason);
  const ours = doing === 'write' ? 'UNWRITABLE_FILE' : 'UNREADABLE_FILE';
  return new OctomatchError(ours, `cannot ${doing} ${path}: ${reason}`, { cause: error });
}
