import { unescape } from 'node:querystring';
import { Redis } from 'ioredis';
import { messageOf, OctomatchError } from '../../engine/errors.js';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** A Redis or Valkey server. Messages name it by `label`, and never by its URL. */
export class Server {
  /** The URL without its user, password and query. */
  readonly label: string;
  private readonly url: string;
  private readonly secrets: string[];

  constructor(url: string) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    // An @ past the host means that an unescaped password was cut short, and a part of it taken for the host.
    const isSound =
      parsed?.hostname && /^(\/\d*)?$/.test(parsed.pathname) && !(parsed.search + parsed.hash).includes('@');
    if (!isSound || !['redis:', 'rediss:'].includes(parsed.protocol)) {
      const expected =
        'redis://[[user]:password@]host[:port][/db] or rediss://, with the password percent-encoded';
      throw new OctomatchError('INVALID_ARGUMENT', `the queue is not a Redis URL; expected ${expected}`);
    }
    parsed.password ||= encodeURIComponent(process.env.OCTOMATCH_QUEUE_PASSWORD ?? '');
    this.url = parsed.href;
    this.label = `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
    this.secrets = [unescape(parsed.password), parsed.searchParams.get('password') ?? ''].filter(Boolean);
  }

  /** Fails at once if the server cannot be used. Later, the connection mends itself, and commands wait. */
  async connect(): Promise<Redis> {
    let redis: Redis | undefined;
    let cause: unknown;
    try {
      redis = new Redis(this.url, {
        lazyConnect: true,
        maxRetriesPerRequest: null,
        retryStrategy: () => RECONNECT_MS,
      });
      redis.on('error', (error) => (cause ??= error));
      // Something may accept the connection and then say nothing.
      if (!(await endsWithin(CONNECT_MS, redis.connect())))
        throw new Error(`no answer in ${CONNECT_MS / 1000} s`);
      if (cause) throw cause;
      return redis;
    } catch (error) {
      redis?.disconnect();
      throw this.unavailable(`cannot be reached: ${this.explain(cause ?? error)}`);
    }
  }

  unavailable(problem: string): OctomatchError {
    return new OctomatchError('QUEUE_UNAVAILABLE', `the queue at ${this.label} ${problem}`);
  }

  /** An error's message. A server may quote a command that it refuses, password and all. */
  explain(error: unknown): string {
    const message = messageOf(error) || ((error as NodeJS.ErrnoException).code ?? 'unknown error');
    return this.secrets.reduce((text, secret) => text.replaceAll(secret, '***'), message);
  }
}

/** Waits for `work`, but no longer than `milliseconds`. Says whether it ended. */
export function endsWithin(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(false), milliseconds);
    work.then(() => resolve(true), reject).finally(() => clearTimeout(timer));
  });
}
