import { fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { OctomatchError, type ErrorCode } from '../../engine/errors.js';
import type { JobOptions, Progress } from '../progress.js';
import { checkText } from '../query/arguments.js';
import { ShapeIndex } from '../shape-index.js';
import type { Findings } from './types.js';

export interface Message {
  progress?: Progress;
  findings?: Findings;
  fault?: { code: ErrorCode; message: string };
}

/** What reading a bad page raises. Any other signal came from outside, and says nothing of the index. */
const CRASHES = ['SIGSEGV', 'SIGBUS', 'SIGABRT', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

export function pathOf(index: ShapeIndex | string): string {
  return index instanceof ShapeIndex
    ? index.store.environment.path
    : resolve(checkText('the path of the index', index));
}

/** Inspects an index in another process, so that a crash is a finding. */
export async function inspectApart(path: string, { signal, onProgress }: JobOptions): Promise<Findings> {
  signal?.throwIfAborted();
  // The parent's flags, such as --eval, are not meant for it.
  const child = fork(new URL('./inspector.js', import.meta.url), [path], { execArgv: [], stdio: 'ignore' });
  let last: Message = {};
  child.on('message', (message: Message) => {
    last = message;
    if (message.progress) onProgress?.(message.progress);
  });
  const [status, ending] = await once(child, 'close', { signal }).catch((error) => {
    child.kill('SIGKILL');
    throw signal?.aborted ? signal.reason : error;
  });
  if (last.findings) return last.findings;
  if (last.fault) throw new OctomatchError(last.fault.code, last.fault.message);
  if (!CRASHES.includes(ending))
    throw new OctomatchError(
      'WORKER_FAILED',
      `the check of ${path} ended early, with ${ending ?? `status ${status}`}`,
    );
  return { count: 0, problems: [{ part: 'store', message: `reading it crashes LMDB with ${ending}` }] };
}
