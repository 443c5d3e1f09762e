import { request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { buildIndex } from 'octomatch';
import { startServer } from '#dist/server/server.js';
import { writeMesh } from '../helpers/mesh-files.js';
import { scratch } from '../helpers/scratch.js';

/** Writes meshes under their names, and indexes them. `idOf` gives the id, which is the path, for a name. */
export async function collection(meshes) {
  const [folder, indexPath] = [scratch(), scratch()];
  const idOf = (name) => join(folder, name);
  for (const [name, mesh] of Object.entries(meshes)) writeMesh(idOf(name), mesh);
  const build = () => buildIndex(indexPath, [folder], { profile: 'dsr', workers: 1 });
  await build();
  return { indexPath, idOf, build };
}

/** Starts a request, whose body the caller writes. Unlike fetch, this can set any header. */
export function begin({ url }, path, values = {}, options = {}) {
  const outgoing = request(`${url}${path}?${new URLSearchParams(values)}`, options);
  const answer = new Promise((resolve, reject) => outgoing.on('response', resolve).on('error', reject)).then(
    async (response) => {
      const { statusCode: status, headers } = response;
      const bytes = await buffer(response);
      return { status, headers, bytes, json: /json/.test(headers['content-type']) && JSON.parse(bytes) };
    },
  );
  return { outgoing, answer };
}

/** A whole request: a POST if there is a body, and otherwise a GET. */
export function call(server, path, values, { body, ...options } = {}) {
  const post = body !== undefined && { method: 'POST' };
  const headers = { ...(post && { 'content-type': 'application/octet-stream' }), ...options.headers };
  const { outgoing, answer } = begin(server, path, values, { ...post, ...options, headers });
  outgoing.end(body);
  return answer;
}

/** A server on a free loopback port, closed when the test ends. */
export async function serve(t, indexPath, options) {
  const server = await startServer(indexPath, { port: 0, ...options });
  t.teardown(() => server.close());
  return server;
}
