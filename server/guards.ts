import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { hostname } from 'node:os';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from './errors.js';
import { urlHostOf, type Settings } from './options.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Marks the page's own files, which hold nothing of the index and need no token. */
    public?: boolean;
  }
}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'private, no-cache',
};

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const matches = (found: string, secret: string): boolean => timingSafeEqual(digest(found), digest(secret));

/** A web site can point its own name at this machine. Its requests then carry that name as their host. */
function checkHost({ hostname, socket }: FastifyRequest, names: Set<string>): void {
  const name = hostname.toLowerCase();
  if (names.has(name) || name.replace(/^\[|\]$/g, '') === socket.localAddress?.replace(/^::ffff:/, ''))
    return;
  throw new Refusal(
    'FORBIDDEN',
    `the host ${JSON.stringify(hostname)} is not a name of this server; --allow-host adds one`,
  );
}

function checkOrigin({ headers, host, routeOptions }: FastifyRequest): void {
  const { origin, 'sec-fetch-site': site = 'none' } = headers;
  const foreignOrigin = origin !== undefined && URL.parse(origin)?.host !== host.toLowerCase();
  // An image on another site sends no origin. A link to the page is welcome from anywhere.
  const foreignSite = site !== 'none' && site !== 'same-origin' && !routeOptions.config.public;
  if (foreignOrigin || foreignSite) throw new Refusal('FORBIDDEN', 'requests from other sites are refused');
}

/** Programs send the token with each request. A browser, whose images cannot, trades it for a cookie. */
function requireToken(app: FastifyInstance, token: string): void {
  // Every port of a host gets its cookies, so the cookie is not the token, and it dies with this process.
  const session = randomBytes(32).toString('base64url');
  const prefix = ({ socket }: FastifyRequest): string => `octomatch-${socket.localPort}=`;

  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.public) return;
    const { authorization = '', cookie = '' } = request.headers;
    if (matches(authorization.replace(/^bearer +/i, ''), token)) return;
    if (cookie.split('; ').some((pair) => matches(pair, prefix(request) + session))) return;
    const problem = authorization ? 'the token is wrong' : 'this server needs its token';
    throw new Refusal('UNAUTHORIZED', `${problem}; send it as "Authorization: Bearer <token>"`);
  });

  const schema = { summary: 'Trade the token for a session cookie' };
  app.post('/api/session', { schema }, (request, reply) => {
    const secure = request.headers.origin?.startsWith('https:') ? '; Secure' : '';
    const cookie = `${prefix(request)}${session}; Path=/; HttpOnly; SameSite=Strict${secure}`;
    return reply.code(204).header('set-cookie', cookie).send();
  });
}

/** Refuses foreign hosts and origins and, if there is a token, all who lack it, before any body is read. */
export function addGuards(app: FastifyInstance, { host, allowedHosts, token }: Settings): void {
  const names = new Set(['localhost', '127.0.0.1', '::1', host, ...allowedHosts].map(urlHostOf));
  if (token) names.add(hostname().toLowerCase());

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    checkHost(request, names);
    checkOrigin(request);
  });
  if (token) requireToken(app, token);
}
