// What a worker process of the local executor runs.
import './attach.js';
import type { Profile } from '../../../engine/profile.js';
import type { Job, Outcome } from './executor.js';
import { runJob } from './run-job.js';

let latest: { text: string; profile: Profile } | undefined;

export default async function runBatch(batch: { jobs: Job[]; profile: Profile }): Promise<Outcome[]> {
  // The engine keeps its tables for each profile object, and every message brings a new one.
  const text = JSON.stringify(batch.profile);
  if (latest?.text !== text) latest = { text, profile: batch.profile };
  const outcomes: Outcome[] = [];
  for (const job of batch.jobs) outcomes.push(await runJob(job, latest.profile));
  return outcomes;
}
