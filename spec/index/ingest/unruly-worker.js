// A worker that does what the name of each job says, and answers with when it ran.
import '#dist/index/ingest/jobs/attach.js';
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

export default async function runBatch({ jobs }) {
  const outcomes = [];
  for (const { name, mark } of jobs) {
    const from = Date.now();
    const isFirstTime = mark && !existsSync(mark);
    if (mark) writeFileSync(mark, String(process.pid));
    if (name === 'crash' || (name === 'crash once' && isFirstTime)) process.kill(process.pid, 'SIGKILL');
    if (name === 'endless') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    if (name === 'slow') await setTimeout(300);
    outcomes.push({ name, from, to: Date.now() });
  }
  return outcomes;
}
