import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { DuplicateReport, MatchOptions, Progress } from '../../index/index.js';
import { Refusal } from '../errors.js';
import { LIMITS } from '../limits.js';
import { flag, json, numeric, paging } from '../schemas/common.js';
import { finished, running } from '../schemas/duplicates.js';
import type { App, Services } from '../services.js';

const schema = {
  summary: 'Group the shapes that hold the same geometry',
  description: 'If the run is not done within `wait` seconds, the answer is 202. Ask again with its `run`.',
  querystring: z.strictObject({
    tolerance: numeric(z.number().min(0))
      .optional()
      .describe('The worst deviation that is near, such as 0.002'),
    mirrored: flag('Include mirror images'),
    scaled: flag('Include copies of any size'),
    run: z.string().optional().describe('An earlier run, whose settings then hold'),
    wait: numeric(z.number().min(0).max(60)).default(30),
    ...paging,
  }),
  response: { ...json(finished), 202: running },
};

interface Run {
  id: string;
  progress: Progress;
  report: Promise<DuplicateReport>;
}

/** The promise's value, or nothing if it takes longer. */
async function within<T>(seconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>(
    (resolve) => (timer = setTimeout(() => resolve(undefined), 1000 * seconds).unref()),
  );
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

export function addDuplicateRoutes(app: App, { lanes }: Services): void {
  const runs = new LRUCache<string, Run>({
    max: LIMITS.keptRuns,
    ttl: LIMITS.keptRunMs,
    updateAgeOnGet: true,
  });
  // People delete files on this evidence, so only a run that is still under way is shared unasked.
  const unfinished = new Map<string, Run>();

  function start(options: MatchOptions): Run {
    const key = JSON.stringify(options);
    let run = unfinished.get(key);
    if (!run) {
      const onProgress = (progress: Progress): void => void (run!.progress = progress);
      const report = lanes.duplicates.run('duplicates', options, { onProgress });
      run = { id: randomUUID(), progress: { stage: 'waiting', done: 0 }, report };
      unfinished.set(key, run);
      // Its failure is reported to those who ask for the run.
      void Promise.allSettled([report]).then(() => unfinished.delete(key));
    }
    runs.set(run.id, run);
    return run;
  }

  app.get('/api/duplicates', { schema }, async ({ query }, reply) => {
    const { tolerance, mirrored = false, scaled = false, wait, offset, limit } = query;
    const run = query.run === undefined ? start({ tolerance, mirrored, scaled }) : runs.get(query.run);
    if (!run) throw new Refusal('EXPIRED', 'the server no longer keeps this run; start another');
    const report = await within(wait, run.report);
    if (!report) return reply.code(202).send({ run: run.id, progress: run.progress });
    const { groups, unconfirmed } = report;
    return {
      run: run.id,
      total: groups.length,
      groups: groups.slice(offset, offset + limit),
      unconfirmed: unconfirmed.length,
    };
  });
}
