// How a command ends: its status, its last message, Ctrl-C and closed pipes.
import { constants } from 'node:os';
import { OctomatchError } from '../engine/errors.js';
import { isSystemError, systemReason } from '../engine/file-errors.js';
import { warn } from './output/print.js';

export const STATUS = { failed: 1, usage: 2, skipped: 3 } as const;

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

let controller: AbortController | undefined;
let received: NodeJS.Signals | undefined;

function interrupt(signal: NodeJS.Signals): void {
  // With no listener left, the next one ends the process at once, even inside a long loop.
  for (const each of SIGNALS) process.off(each, interrupt);
  received = signal;
  controller!.abort();
}

/** A signal that Ctrl-C or SIGTERM aborts. From the first call on, they no longer end the process. */
export function interruption(): AbortSignal {
  if (!controller) {
    controller = new AbortController();
    for (const each of SIGNALS) process.on(each, interrupt);
  }
  return controller.signal;
}

/** Names each input that was left out, with its cause, and sets status 3 if there is any. */
export function reportSkipped(skipped: readonly { path: string; reason: string }[]): void {
  for (const { path, reason } of skipped) warn(`skipped ${path}: ${reason}`);
  if (skipped.length > 0) process.exitCode ||= STATUS.skipped;
}

export function reportFailure(error: unknown): void {
  if (received) {
    warn('octomatch: interrupted');
    process.exitCode = 128 + constants.signals[received];
  } else if (error instanceof OctomatchError) {
    warn(`octomatch: ${error.message}`);
    process.exitCode = error.code === 'INVALID_ARGUMENT' ? STATUS.usage : STATUS.failed;
  } else if (isSystemError(error)) {
    warn(`octomatch: ${error.path ? `${error.path}: ${systemReason(error)}` : error.message}`);
    process.exitCode = STATUS.failed;
  } else {
    // Anything else is a fault of ours, and its trace belongs in the bug report.
    warn(...`octomatch: ${(error instanceof Error && error.stack) || error}`.split('\n'));
    process.exitCode = STATUS.failed;
  }
}

/** Ends quietly when the reader of the results has left, as `head` does. Lost progress lines stop nothing. */
export function watchOutput(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') reportFailure(error);
    process.exit();
  });
  process.stderr.on('error', () => {});
}
