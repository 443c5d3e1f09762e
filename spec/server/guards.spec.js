import test from 'ava';
import { resolveSettings } from '#dist/server/options.js';
import { toStl } from '../helpers/mesh-files.js';
import { box, nut } from '../helpers/meshes.js';
import { begin, call, collection, serve } from './served.js';

const token = 'a-secret-for-the-tests';
const { indexPath, idOf } = await collection({ 'box.stl': box(1, 2, 3), 'nut.stl': nut() });

const statusWith = async (server, headers, path = 'api/health') =>
  (await call(server, path, {}, { headers })).status;

test('listens on loopback unless told otherwise', (t) => {
  t.is(resolveSettings({ host: undefined }).host, '127.0.0.1');
  for (const host of ['localhost', '::1', '127.0.0.2']) t.is(resolveSettings({ host }).host, host);
});

test('any other address or name needs a token that is hard to guess', (t) => {
  for (const options of [
    { host: '0.0.0.0' },
    { host: '::' },
    { host: '127.example' },
    { allowedHosts: ['parts.example'] },
  ]) {
    t.throws(() => resolveSettings(options), { message: /token is required/ });
    t.throws(() => resolveSettings({ ...options, token: 'short' }), { message: /too short/ });
    t.is(resolveSettings({ ...options, token }).token, token);
  }
});

test('refuses a foreign host, for the page too', async (t) => {
  const server = await serve(t, indexPath);
  for (const host of ['other.example', 'localhost.other.example:80', '127.0.0.1.other.example']) {
    t.is(await statusWith(server, { host }), 403);
    t.is(await statusWith(server, { host }, ''), 403);
  }
  // A tunnel changes the port.
  for (const host of ['LOCALHOST:9000', '[::1]:9000']) t.is(await statusWith(server, { host }), 200);
});

test('refuses requests from other sites, but not links to the page', async (t) => {
  const server = await serve(t, indexPath);
  for (const origin of ['http://other.example', 'http://127.0.0.1:1', 'null']) {
    t.is(await statusWith(server, { origin }), 403);
  }
  t.is(await statusWith(server, { origin: new URL(server.url).origin }), 200);
  t.is(await statusWith(server, { 'sec-fetch-site': 'same-site' }), 403);
  const page = await call(server, '', {}, { headers: { 'sec-fetch-site': 'cross-site' } });
  t.is(page.status, 200);
  t.regex(page.headers['content-security-policy'], /default-src 'none'; script-src 'self';/);
});

test('with a token, answers only those who present it or its cookie', async (t) => {
  const server = await serve(t, indexPath, { token, allowedHosts: ['parts.example'] });
  const authorization = `Bearer ${token}`;
  t.is(await statusWith(server, {}), 401);
  t.is(await statusWith(server, {}, 'openapi.json'), 401);
  t.is(await statusWith(server, { authorization: `${authorization}x` }), 401);
  t.is(await statusWith(server, { authorization, host: 'parts.example' }), 200);
  t.is(await statusWith(server, { authorization, host: 'other.example' }), 403);
  t.is((await call(server, 'api/session', {}, { method: 'POST' })).status, 401);

  const { headers } = await call(server, 'api/session', {}, { method: 'POST', headers: { authorization } });
  const [cookie, ...attributes] = headers['set-cookie'][0].split('; ');
  t.false(cookie.includes(token));
  t.deepEqual(attributes, ['Path=/', 'HttpOnly', 'SameSite=Strict']);
  t.is(await statusWith(server, { cookie: `theme=dark; ${cookie}` }), 200);
  t.is(await statusWith(server, { cookie: cookie.slice(0, -1) }), 401);
});

test('refuses an upload past the limit before it has arrived', async (t) => {
  const server = await serve(t, indexPath, { maxUploadBytes: 1000 });
  for (const headers of [{ 'content-length': 5000 }, { 'transfer-encoding': 'chunked' }]) {
    const { outgoing, answer } = begin(server, 'api/search', { name: 'a.stl' }, { method: 'POST', headers });
    outgoing.write(Buffer.alloc(1001));
    t.like(await answer, { status: 413, json: { error: { code: 'LIMIT_EXCEEDED' } } });
    outgoing.destroy();
  }
});

test('large uploads past their limit get 503, while small ones and searches go on', async (t) => {
  const server = await serve(t, indexPath);
  const options = { method: 'POST', headers: { 'content-length': 100_000_000 } };
  const uploads = Array.from({ length: 9 }, () => begin(server, 'api/search', { name: 'a.stl' }, options));
  for (const { outgoing } of uploads) outgoing.write('solid');
  t.like(await Promise.race(uploads.map(({ answer }) => answer)), {
    status: 503,
    headers: { 'retry-after': '1' },
  });
  t.is((await call(server, 'api/search', { id: idOf('box.stl') })).status, 200);
  t.is((await call(server, 'api/search', { name: 'b.stl' }, { body: toStl(nut()) })).status, 200);
  for (const { outgoing } of uploads) outgoing.destroy();
});
