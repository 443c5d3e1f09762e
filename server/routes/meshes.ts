import { open } from 'node:fs/promises';
import type { FastifyReply } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Model } from '../jobs/model.js';
import { LIMITS } from '../limits.js';
import { isZUp } from '../render/camera.js';
import { binary, failure, subject } from '../schemas/common.js';
import { departure, type App, type Services } from '../services.js';
import { modelOf, subjectOf } from '../subject.js';

const querystring = z.strictObject(subject);
const schemaOf = (summary: string, type: string): { summary: string; querystring: typeof querystring } =>
  Object.assign({ summary, querystring }, { response: { 200: binary(type), default: failure } });

const SCHEMAS = {
  thumbnail: schemaOf('A shaded picture of a shape', 'image/png'),
  mesh: schemaOf('The whole mesh of a shape, as binary PLY', 'application/octet-stream'),
  fragments: schemaOf('The eight fragments of a shape, thinned for display', 'application/octet-stream'),
};

export function addMeshRoutes(app: App, services: Services): void {
  const { lanes, scratch } = services;

  const thumbnails = new LRUCache<string, Uint8Array>({
    maxSize: LIMITS.thumbnailCacheBytes,
    sizeCalculation: (png) => png.length,
  });

  app.get('/api/thumbnail', { schema: SCHEMAS.thumbnail }, async (request, reply) => {
    const shape = subjectOf(services, request.query);
    const model = modelOf(shape);
    // Copies share a picture.
    const etag = `"${shape.measures!.geometryHash}-${isZUp(model.name) ? 'z' : 'y'}"`;
    if (request.headers['if-none-match'] === etag) return reply.code(304).header('etag', etag).send();
    let png = thumbnails.get(etag);
    if (!png) {
      // A copy of its own, since a view would keep the worker's whole message alive.
      png = Uint8Array.from(
        await lanes.forModel(model).run('thumbnail', model, { signal: departure(reply) }),
      );
      thumbnails.set(etag, png);
    }
    return reply.type('image/png').header('etag', etag).send(png);
  });

  async function sendFile(
    task: 'mesh' | 'fragments',
    model: Model,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const path = await scratch.newPath();
    try {
      await lanes.forModel(model).run(task, { model, path }, { signal: departure(reply) });
      const file = await open(path);
      const { size } = await file.stat();
      if (task === 'mesh') reply.header('content-disposition', 'attachment; filename="mesh.ply"');
      return reply
        .type('application/octet-stream')
        .header('content-length', size)
        .send(file.createReadStream());
    } finally {
      await scratch.discard(path);
    }
  }

  for (const task of ['mesh', 'fragments'] as const) {
    app.get(`/api/${task}`, { schema: SCHEMAS[task], exposeHeadRoute: false }, ({ query }, reply) =>
      sendFile(task, modelOf(subjectOf(services, query)), reply),
    );
  }
}
