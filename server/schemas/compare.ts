import { z } from 'zod';

export const verdict = z.enum(['identical', 'near', 'probably other units', 'mirrored', 'rescaled']);

/** What `alignment` and a member of a duplicate group both say. */
export const fit = {
  deviation: z.number().describe('The worst gap between the two surfaces, as a share of the diagonal'),
  scale: z.number(),
  mirrored: z.boolean(),
};

export const comparison = z.object({
  distance: z.number().describe('global + localWeight * local'),
  global: z.number(),
  local: z.number(),
  parts: z.int(),
  localWeight: z.number(),
  pairs: z
    .array(z.object({ a: z.int(), b: z.int(), distance: z.number(), kept: z.boolean() }))
    .describe('Which fragment matched which, cheapest first'),
  sizeRatio: z.number().nullish().describe('The size of the second shape over that of the first'),
  alignment: z
    .object({
      match: verdict.nullable(),
      ...fit,
      distance: z.number().describe('The worst gap, in the units of the first shape'),
      transform: z.array(z.array(z.number())).describe('The 4 x 4 matrix that lays the second on the first'),
    })
    .nullish()
    .describe('Null if either shape has no current file'),
});

export type Comparison = z.infer<typeof comparison>;
