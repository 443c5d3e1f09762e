import { messageOf, OctomatchError, type ErrorCode } from '../../engine/errors.js';

/** Why one input gave no shape. Plain data, so that it can cross between processes. */
export interface Failure {
  code: ErrorCode;
  /** The cause alone, without the input's name. */
  reason: string;
}

/** An input that was left out. */
export interface Skipped extends Failure {
  /** Its path, or else its name or id. */
  path: string;
}

/** `name` is taken off the front of the message, where the readers put it. */
export function failureOf(error: unknown, name: string): Failure {
  if (!(error instanceof OctomatchError)) {
    return { code: 'WORKER_FAILED', reason: `extraction failed: ${messageOf(error)}` };
  }
  const { code, message } = error;
  return { code, reason: message.startsWith(`${name}: `) ? message.slice(name.length + 2) : message };
}

export function errorOf({ code, reason }: Failure, name: string | undefined): OctomatchError {
  return new OctomatchError(code, name === undefined ? reason : `${name}: ${reason}`);
}
