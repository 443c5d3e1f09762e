import { z } from 'zod';
import { extents, metadata, unit } from './common.js';

export const info = z.object({
  name: z.string().describe("The name of the index's directory"),
  count: z.int(),
  profile: z.string(),
  defaults: z.object({ parts: z.int(), localWeight: z.number() }),
  extensions: z.array(z.string()).describe('The formats that an upload may have'),
  goodCloseness: z.number().describe('A result whose closeness is below this is a poor match'),
  limits: z.object({ k: z.int(), uploadBytes: z.int() }),
});

export const summary = z.object({ id: z.string(), extents: extents.nullable(), unit });

export const shapeList = z.object({ total: z.int(), shapes: z.array(summary) });

export const details = z.object({
  id: z.string().describe('For an upload, its name'),
  measures: z.object({ triangles: z.int(), area: z.number(), extents, unit }).optional(),
  source: z.object({ bytes: z.int(), modifiedMs: z.number().optional() }).optional(),
  metadata: metadata.optional(),
});

export type Info = z.infer<typeof info>;
export type ShapeList = z.infer<typeof shapeList>;
export type Details = z.infer<typeof details>;
