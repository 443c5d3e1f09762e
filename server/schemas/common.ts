import { z } from 'zod';
import { LIMITS } from '../limits.js';

/** A number in a query string. Plain coercion would read an empty value as 0. */
export const numeric = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((text) => (typeof text === 'string' && text.trim() !== '' ? Number(text) : text), schema);

export const flag = (description: string): z.ZodOptional<z.ZodType<boolean>> =>
  z.stringbool().optional().describe(description);

export const id = z.string().min(1).describe('The id of an indexed shape');

/** Exactly one of these names the shape that a request is about. */
export const subject = {
  id: id.optional(),
  upload: z.string().optional().describe('In place of an id: the key of a kept upload'),
};

export const matching = {
  parts: numeric(z.int().min(0).max(8))
    .optional()
    .describe('How many fragment pairs count; 0 is fixed order'),
  localWeight: numeric(z.number().min(0)).optional().describe('The total weight of the fragments'),
};

export const paging = {
  offset: numeric(z.int().min(0)).default(0),
  limit: numeric(z.int().min(1).max(LIMITS.pageSize)).default(100),
};

export const unit = z.literal('mm').nullable().describe('Null if the unit is unknown');
export const extents = z.array(z.number()).describe('The dimensions, longest first');
export const metadata = z.record(z.string(), z.unknown());

export const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** The responses of a route that answers in JSON. */
export const json = <Schema>(schema: Schema): { 200: Schema; default: typeof failure } => ({
  200: schema,
  default: failure,
});

/** A body that is a file, for the OpenAPI document. */
export const binary = (type: string): object => ({
  content: { [type]: { schema: z.unknown().meta({ type: 'string', format: 'binary' }) } },
});
