import { z } from 'zod';
import { LIMITS } from '../limits.js';
import { flag, matching, metadata, numeric } from './common.js';
import { summary } from './shapes.js';

const texts = z.union([z.string().max(1000), z.array(z.string().max(1000)).max(32)]).optional();

export const settings = z.strictObject({
  k: numeric(z.int().min(1).max(LIMITS.k)).optional().describe('How many results; 10 by default'),
  ...matching,
  exact: flag('Find the true k nearest, always'),
  recall: numeric(z.number().min(0.5).max(1)).optional().describe('The share of the true k nearest to find'),
  rerank: flag("Order the results by the collection's own neighbourhoods"),
  foldCopies: flag('Give identical copies as one result'),
  maxDistance: numeric(z.number().min(0)).optional(),
  match: texts.describe('A pattern for the path, such as brackets/*.stl; a leading ! excludes'),
  where: texts.describe('A condition on metadata, such as material=steel or mass<3'),
  sizeWithin: z.string().optional().describe("How far each dimension may be from the query's, such as 5%"),
});

const result = summary.extend({
  distance: z.number(),
  closeness: z.number().nullable().describe('From 1 for the same shape to 0 for unrelated ones'),
  metadata: metadata.optional(),
  copies: z.array(z.string()).optional(),
  otherUnits: z.literal(true).optional(),
});

export const answer = z.object({
  query: z.string(),
  results: z.array(result),
  ...summary.omit({ id: true }).shape,
});

export type Settings = z.infer<typeof settings>;
export type Result = z.infer<typeof result>;
export type Answer = z.infer<typeof answer>;
