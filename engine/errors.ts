/** What went wrong, for programs. The message says it for people. */
export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNREADABLE_FILE'
  | 'UNWRITABLE_FILE'
  | 'UNSUPPORTED_FORMAT'
  | 'INVALID_FILE'
  | 'INVALID_MESH'
  | 'LIMIT_EXCEEDED'
  | 'PROFILE_MISMATCH'
  | 'NOT_FOUND'
  | 'NOT_AN_INDEX'
  | 'INDEX_EXISTS'
  | 'INDEX_CLOSED'
  | 'INDEX_READ_ONLY'
  | 'INDEX_DAMAGED'
  | 'INDEX_TOO_NEW'
  | 'NETWORK_FILESYSTEM'
  | 'DISK_FULL'
  | 'ROOT_UNAVAILABLE'
  | 'PRUNE_REFUSED'
  | 'WORKER_FAILED'
  | 'QUEUE_UNAVAILABLE';

/** The one error type that Octomatch throws on purpose. Its message is a single line. */
export class OctomatchError extends Error {
  override readonly name: string = 'OctomatchError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
