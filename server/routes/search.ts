import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { parseFilter, UNITS, type Query, type SearchResult, type Unit } from '../../index/index.js';
import { Refusal } from '../errors.js';
import { json, subject } from '../schemas/common.js';
import { answer, settings, type Settings } from '../schemas/search.js';
import { departure, type App, type Services } from '../services.js';
import { sizeOf, subjectOf } from '../subject.js';

const file = {
  name: z.string().min(1).max(1000).describe("The file's name, whose extension gives its format"),
  units: z
    .enum(Object.keys(UNITS) as Unit[])
    .optional()
    .describe('The unit of a format that states none'),
};
/** Documents the body. The handlers stream it to disk themselves. */
const fileBody = {
  consumes: ['application/octet-stream'],
  body: z.unknown().meta({ type: 'string', format: 'binary' }),
};

const SCHEMAS = {
  byId: {
    summary: 'Find the shapes nearest to an indexed shape or a kept upload',
    querystring: settings.extend(subject),
    response: json(answer),
  },
  byFile: {
    summary: 'Find the shapes nearest to the model in the body, which is not kept',
    querystring: settings.extend(file),
    ...fileBody,
    response: json(answer),
  },
  upload: {
    summary: 'Keep the model in the body for a while, to search and compare with',
    querystring: z.strictObject(file),
    ...fileBody,
    response: json(z.object({ upload: z.string() })),
  },
};

const QUICK_K = 60;

/** A plain search takes less time than a message to a worker. Any other setting may scan the collection. */
function isQuick({ k = 0, ...others }: Settings): boolean {
  return k <= QUICK_K && Object.values(others).every((value) => value === false);
}

export function addSearchRoutes(app: App, services: Services): void {
  const { index, lanes, uploads } = services;

  async function search(query: Query, chosen: Settings, reply: FastifyReply): Promise<SearchResult[]> {
    if (isQuick(chosen)) return index.search(query, { k: chosen.k });
    const { match, where, sizeWithin, ...plain } = chosen;
    const options = { ...plain, ...parseFilter({ match, where, sizeWithin }) };
    return lanes.scans.run('search', { query, options }, { signal: departure(reply) });
  }

  // The body is a file whatever type it claims: curl calls it a form unless told otherwise.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  app.addContentTypeParser('multipart/form-data', (_request, _body, done) =>
    done(new Refusal('UNSUPPORTED_MEDIA_TYPE', 'the body is a form; expected the bytes of the file alone')),
  );

  app.get('/api/search', { schema: SCHEMAS.byId }, async (request, reply) => {
    const { id, upload, ...chosen } = request.query;
    const found = subjectOf(services, { id, upload });
    return { query: found.id, results: await search(found.query, chosen, reply), ...sizeOf(found.measures) };
  });

  app.post('/api/search', { schema: SCHEMAS.byFile }, async (request, reply) => {
    const { name, units, ...chosen } = request.query;
    const upload = await uploads.receive(request.raw, { name, units }, departure(reply));
    await uploads.discard(upload);
    return {
      query: name,
      results: await search(upload.shape, chosen, reply),
      ...sizeOf(upload.shape.measures),
    };
  });

  app.post('/api/uploads', { schema: SCHEMAS.upload }, async (request, reply) => ({
    upload: uploads.keep(await uploads.receive(request.raw, request.query, departure(reply))),
  }));
}
