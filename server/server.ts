import { readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import swagger from '@fastify/swagger';
import fastify from 'fastify';
import { jsonSchemaTransform, serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import { ShapeIndex } from '../index/index.js';
import { explainErrors, Refusal } from './errors.js';
import { addGuards } from './guards.js';
import { Lanes } from './jobs/lanes.js';
import { LIMITS } from './limits.js';
import { resolveSettings, urlOf, type ServerOptions } from './options.js';
import { addCompareRoutes } from './routes/compare.js';
import { addDuplicateRoutes } from './routes/duplicates.js';
import { addMeshRoutes } from './routes/meshes.js';
import { addPageRoutes } from './routes/page.js';
import { addSearchRoutes } from './routes/search.js';
import { addShapeRoutes } from './routes/shapes.js';
import { Scratch } from './scratch.js';
import type { App, Services } from './services.js';
import { Uploads } from './uploads.js';

export interface Server {
  /** Where the page is, with a slash at the end. */
  url: string;
  /** Gives requests in hand a few seconds to finish, then ends the workers and removes all uploads. */
  close(): Promise<void>;
}

async function addOpenApi(app: App, hasToken: boolean): Promise<void> {
  const { version } = JSON.parse(await readFile(new URL('../../package.json', import.meta.url), 'utf8'));
  await app.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Octomatch', version },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: hasToken ? [{ token: [] }] : [],
    },
  });
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
}

async function addRoutes(app: App, services: Services): Promise<void> {
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  explainErrors(app);
  await addOpenApi(app, services.settings.token !== undefined);
  addGuards(app, services.settings);
  // This process would answer from the old index, and each new worker from the one that took its place.
  app.addHook('onRequest', (request, _, done) => {
    if (!request.routeOptions.url?.startsWith('/api/') || !services.index.detached) return done();
    done(new Refusal('INDEX_DETACHED', 'the index was moved, deleted or replaced; restart the server'));
  });
  await addPageRoutes(app);
  for (const add of [addShapeRoutes, addSearchRoutes, addMeshRoutes, addCompareRoutes, addDuplicateRoutes]) {
    add(app, services);
  }
}

/**
 * Serves an index, read-only: the page at `/`, and the API that `/openapi.json` describes.
 *
 * @example
 * const server = await startServer('parts.index', { port: 0 });
 * await fetch(`${server.url}api/health`);
 * await server.close();
 */
export async function startServer(indexPath: string, options: ServerOptions = {}): Promise<Server> {
  const settings = resolveSettings(options);
  const index = await ShapeIndex.open(indexPath, { readOnly: true });
  const lanes = new Lanes(index.path, settings.maxWaiting);
  const scratch = new Scratch();
  const app: App = fastify({
    logger: { level: 'error', stream: process.stderr },
    requestTimeout: LIMITS.receiveMs,
  }).withTypeProvider();

  async function close(): Promise<void> {
    const deadline = Date.now() + LIMITS.shutdownMs;
    // A connection that answers its last request would otherwise be kept alive.
    const sweep = setInterval(() => {
      if (Date.now() < deadline) app.server.closeIdleConnections();
      else app.server.closeAllConnections();
    }, 50);
    await app.close().finally(() => clearInterval(sweep));
    await lanes.close();
    await Promise.all([scratch.close(), index.close()]);
  }

  try {
    await addRoutes(app, { index, settings, lanes, scratch, uploads: new Uploads(lanes, scratch, settings) });
    await app.listen({ host: settings.host, port: settings.port });
  } catch (error) {
    await close();
    throw error;
  }
  return { url: urlOf(settings.host, (app.server.address() as AddressInfo).port), close };
}
