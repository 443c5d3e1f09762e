import type { FastifyBaseLogger, FastifyInstance, FastifyReply, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ShapeIndex } from '../index/index.js';
import type { Lanes } from './jobs/lanes.js';
import type { Settings } from './options.js';
import type { Scratch } from './scratch.js';
import type { Uploads } from './uploads.js';

export type App = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What the routes work with. */
export interface Services {
  index: ShapeIndex;
  settings: Settings;
  lanes: Lanes;
  scratch: Scratch;
  uploads: Uploads;
}

/** Aborted when the client leaves without its answer. */
export function departure({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  if (raw.destroyed) controller.abort();
  raw.once('close', () => raw.writableFinished || controller.abort());
  return controller.signal;
}
