import { z } from 'zod';
import { fit, verdict } from './compare.js';

const run = z.string().describe('Names this run, to ask for its result or for another page of it');

const file = z.object({
  id: z.string(),
  status: z.enum(['current', 'changed', 'missing', 'no file']),
  bytes: z.int().nullable(),
});

const member = file.extend({
  match: z.enum(['same bytes', ...verdict.options]),
  ...fit,
  copyOf: z.string().optional(),
});

const group = z.object({ ids: z.array(z.string()), keep: file, members: z.array(member) });

export const finished = z.object({
  run,
  total: z.int().describe('How many groups all pages hold'),
  groups: z.array(group),
  unconfirmed: z.int().describe('How many shapes may be copies, but have no current file to measure'),
});

export const running = z.object({
  run,
  progress: z.object({ stage: z.string(), done: z.number(), total: z.number().optional() }),
});

export type Group = z.infer<typeof group>;
export type Finished = z.infer<typeof finished>;
export type Running = z.infer<typeof running>;
