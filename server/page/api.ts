import { queryOf, type Values } from './address.js';

export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const apiUrl = (route: string, values: Values): string => `api/${route}${queryOf(values)}`;

/** Gives a successful response, and throws the server's own message for any other. */
export async function request(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    init.signal?.throwIfAborted();
    throw new ApiError('OFFLINE', 'the server does not answer; check that octomatch serve is still running');
  });
  if (response.ok) return response;
  // A proxy in between answers in its own way.
  const body = await response.json().catch(() => ({}));
  throw new ApiError(body.error?.code, body.error?.message ?? `the server answered ${response.status}`);
}

export async function get<Answer>(route: string, values: Values, signal: AbortSignal): Promise<Answer> {
  return (await request(apiUrl(route, values), { signal })).json();
}
