// What the JSON files that come from outside must hold. zod is slow to load, so import this when it is needed.
import { z } from 'zod';
import { DIRECTION_COUNT } from '../../engine/geometry/directions.js';
import { FRAGMENTS, MAX_LOCAL_WEIGHT } from '../../engine/profile.js';
import { blockSize, MAX_BLOCK_SIZE } from './vector-profile.js';

const segment = z.object({
  descriptor: z.string().min(1),
  revision: z.int(),
  parameters: z.record(z.string(), z.union([z.number(), z.string(), z.boolean(), z.array(z.number())])),
  size: z.int().min(1),
  weight: z.number().positive(),
  anyPose: z.boolean().optional(),
  signed: z.boolean().optional(),
});

const block = z
  .array(segment)
  .refine((segments) => blockSize(segments) <= MAX_BLOCK_SIZE, `expected at most ${MAX_BLOCK_SIZE} values`);

export const PROFILE = z.object({
  name: z.string().min(1),
  revision: z.int(),
  power: z.number().positive(),
  global: block
    .min(1)
    .refine(
      (segments) =>
        segments.every(({ anyPose, signed, size }) => !anyPose || (!signed && size % DIRECTION_COUNT === 0)),
      `expected anyPose segments that are unsigned rings of ${DIRECTION_COUNT} values`,
    ),
  fragment: block.refine(
    (segments) => !segments.some(({ anyPose }) => anyPose),
    'expected no anyPose segment',
  ),
  parts: z.int().min(0).max(FRAGMENTS),
  localWeight: z.number().min(0).max(MAX_LOCAL_WEIGHT),
});

const vector = z.tuple([z.number(), z.number(), z.number()]);

export const ENTRY = z.object({
  id: z.string(),
  measures: z
    .object({
      triangles: z.int(),
      area: z.number(),
      extents: vector,
      spreads: vector,
      radius: z.number(),
      unit: z.literal('mm').nullable(),
      geometryHash: z.string(),
    })
    .optional(),
  metadata: z.unknown().optional(),
});

/** The first way in which `value` breaks the schema, if it does. */
export function problemWith(schema: z.ZodType, value: unknown): string | undefined {
  const issue = schema.safeParse(value).error?.issues[0];
  return issue && [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
}
