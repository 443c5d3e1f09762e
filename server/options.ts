import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';
import { checkInteger } from '../engine/check.js';
import { OctomatchError } from '../engine/errors.js';

export interface ServerOptions {
  /** The address to listen on. Any but a loopback address needs a token. */
  host?: string;
  /** At 0, the system chooses a free port. */
  port?: number;
  /** A secret that every request to the API must then present. */
  token?: string;
  /** Further names that the server is reached by, as through a proxy. They need a token. */
  allowedHosts?: string[];
  maxUploadBytes?: number;
  /** How many jobs of one kind may wait for a worker. */
  maxWaiting?: number;
}

export const SERVER_DEFAULTS = {
  host: '127.0.0.1',
  port: 8080,
  allowedHosts: [] as string[],
  maxUploadBytes: 256_000_000,
  maxWaiting: 128,
} satisfies ServerOptions;

export type Settings = ServerOptions & typeof SERVER_DEFAULTS;

/** What a bearer token may consist of (RFC 6750), and too long to guess. */
const TOKEN = /^[\w.~+/=-]{16,}$/;

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

function isLoopback(host: string): boolean {
  const version = isIP(host);
  return version === 0 ? host === 'localhost' : loopback.check(host, version === 4 ? 'ipv4' : 'ipv6');
}

/** A host as a URL holds it: in lower case, with an IPv6 address in brackets. */
export function urlHostOf(host: string): string {
  const url = URL.parse(`http://${isIP(host) === 6 ? `[${host}]` : host}`);
  if (url && url.href === `http://${url.hostname}/`) return url.hostname;
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `the host is ${JSON.stringify(host)}; expected a name or an address, with no scheme or port`,
  );
}

/** Where a server can be reached. One that listens on every address goes by the machine's name. */
export function urlOf(host: string, port: number): string {
  return `http://${host === '0.0.0.0' || host === '::' ? hostname() : urlHostOf(host)}:${port}/`;
}

/** Fills in the defaults, and refuses a server that others could reach without a token. */
export function resolveSettings(options: ServerOptions): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const settings: Settings = { ...SERVER_DEFAULTS, ...Object.fromEntries(given) };
  const { host, port, token, allowedHosts, maxUploadBytes, maxWaiting } = settings;
  checkInteger('port', port, 0, 65535);
  checkInteger('maxUploadBytes', maxUploadBytes, 1);
  checkInteger('maxWaiting', maxWaiting, 0);

  const hosts = [host, ...allowedHosts];
  hosts.forEach(urlHostOf);
  const exposed = hosts.find((name) => !isLoopback(name));
  if (token === undefined && exposed !== undefined) {
    throw new OctomatchError(
      'INVALID_ARGUMENT',
      `other machines can reach ${exposed}, so a token is required: set OCTOMATCH_TOKEN to a secret of 16 or more characters`,
    );
  }
  if (token !== undefined && !TOKEN.test(token)) {
    throw new OctomatchError(
      'INVALID_ARGUMENT',
      'the token is too short or has other characters; expected 16 or more letters, digits or any of - . _ ~ + / =',
    );
  }
  return settings;
}
