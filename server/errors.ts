import type { FastifyError, FastifyInstance } from 'fastify';
import { OctomatchError, type ErrorCode } from '../index/index.js';

/** The status for each code that the server adds to the library's. */
const SERVER_STATUSES = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  SOURCE_UNAVAILABLE: 410,
  EXPIRED: 410,
  UNSUPPORTED_MEDIA_TYPE: 415,
  BUSY: 503,
  INDEX_DETACHED: 503,
} as const;

/** A code that is not here is the server's own fault. */
const STATUSES: Partial<Record<string, number>> = {
  ...SERVER_STATUSES,
  ...({
    INVALID_ARGUMENT: 400,
    UNSUPPORTED_FORMAT: 400,
    INVALID_FILE: 400,
    INVALID_MESH: 400,
    PROFILE_MISMATCH: 400,
    NOT_FOUND: 404,
    LIMIT_EXCEEDED: 413,
  } satisfies Partial<Record<ErrorCode, number>>),
};

export type RefusalCode = ErrorCode | keyof typeof SERVER_STATUSES;

/** A request that cannot be served, with a message that is meant for the client. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function isRefusal(error: unknown): error is Refusal | OctomatchError {
  return error instanceof Refusal || error instanceof OctomatchError;
}

function explain(
  error: FastifyError,
  query: Record<string, unknown>,
): { status: number; code: string; message: string } {
  const { code, message, statusCode = 500 } = error;
  if (isRefusal(error)) return { status: STATUSES[code] ?? 500, code, message };
  if (error.validation) {
    const [{ instancePath, message }] = error.validation;
    const name = instancePath.split('/')[1];
    const found = JSON.stringify(query[name])?.slice(0, 80) ?? 'missing';
    const problem = message!.replace(/^(Invalid \w+|Too \w+): |, received .*$/g, '');
    return {
      status: 400,
      code: 'INVALID_ARGUMENT',
      message: name ? `${name} is ${found}; ${problem}` : problem,
    };
  }
  if (statusCode < 500) return { status: statusCode, code: 'INVALID_ARGUMENT', message };
  return { status: 500, code: 'INTERNAL_ERROR', message: 'the server failed; its log has the cause' };
}

/** Answers every failure with `{ error: { code, message } }`. */
export function explainErrors(app: FastifyInstance): void {
  app.setNotFoundHandler((request) => {
    throw new Refusal('NOT_FOUND', `there is no such ${request.method} route; /openapi.json lists them all`);
  });
  app.setErrorHandler((cause: FastifyError, request, reply) => {
    const { status, ...error } = explain(cause, request.query as Record<string, unknown>);
    if (status === 500 && !request.socket.destroyed) request.log.error(cause);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 503) reply.header('retry-after', '1');
    return reply.code(status).type('application/json').send({ error });
  });
}
