import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { App } from '../services.js';

/** Every file that is served, as scripts/build-page.js writes them. */
const FILES = {
  '/': ['index.html', 'text/html'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/viewer.js': ['viewer.js', 'text/javascript'],
};

export async function addPageRoutes(app: App): Promise<void> {
  for (const [url, [name, type]] of Object.entries(FILES)) {
    const bytes = await readFile(new URL(`../page/${name}`, import.meta.url));
    const etag = `"${createHash('sha256').update(bytes).digest('base64url')}"`;
    app.get(url, { schema: { hide: true }, config: { public: true } }, (request, reply) => {
      reply.header('etag', etag);
      if (request.headers['if-none-match'] === etag) return reply.code(304).send();
      return reply.type(`${type}; charset=utf-8`).send(bytes);
    });
  }
}
