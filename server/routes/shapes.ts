import { basename } from 'node:path';
import { z } from 'zod';
import { GOOD_CLOSENESS, MODEL_EXTENSIONS } from '../../index/index.js';
import { LIMITS } from '../limits.js';
import { json, paging, subject } from '../schemas/common.js';
import { details, info, shapeList } from '../schemas/shapes.js';
import { departure, type App, type Services } from '../services.js';
import { sizeOf, subjectOf } from '../subject.js';

const SCHEMAS = {
  health: {
    summary: 'Check that the index can be read',
    response: json(z.object({ status: z.literal('ok'), count: z.int() })),
  },
  info: { summary: 'Describe the index and the limits of this server', response: json(info) },
  shapes: {
    summary: 'List shapes in the order of their ids',
    querystring: z.strictObject({
      find: z.string().max(1000).optional().describe('Words that the id must hold, in any letter case'),
      ...paging,
    }),
    response: json(shapeList),
  },
  shape: { summary: 'Describe one shape', querystring: z.strictObject(subject), response: json(details) },
};

/** A list skips to its offset id by id, so deeper pages go to a worker. */
const QUICK_OFFSET = 10_000;

export function addShapeRoutes(app: App, services: Services): void {
  const { index, lanes, settings } = services;

  app.get('/api/health', { schema: SCHEMAS.health }, () => ({ status: 'ok' as const, count: index.count }));

  app.get('/api/info', { schema: SCHEMAS.info }, () => ({
    name: basename(index.path),
    count: index.count,
    profile: index.profile.name,
    defaults: index.defaults,
    extensions: [...MODEL_EXTENSIONS],
    goodCloseness: GOOD_CLOSENESS,
    limits: { k: LIMITS.k, uploadBytes: settings.maxUploadBytes },
  }));

  app.get('/api/shapes', { schema: SCHEMAS.shapes }, async ({ query }, reply) => {
    const { total, entries } =
      query.find || query.offset > QUICK_OFFSET
        ? await lanes.scans.run('list', query, { signal: departure(reply) })
        : index.list(query);
    return { total, shapes: entries.map(({ id, measures }) => ({ id, ...sizeOf(measures) })) };
  });

  app.get('/api/shape', { schema: SCHEMAS.shape }, ({ query }) => subjectOf(services, query));
}
