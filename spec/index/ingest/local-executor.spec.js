import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { LocalExecutor } from '#dist/index/ingest/jobs/local-executor.js';
import { scratch } from '../../helpers/scratch.js';

const entry = new URL('unruly-worker.js', import.meta.url);
const profile = {};

function runner(t, settings) {
  const executor = new LocalExecutor({ entry, workers: 2, ...settings });
  t.teardown(() => executor.close());
  return (name, job, signal) => executor.run({ name, size: 1, ...job }, profile, signal);
}

/** Runs one job from a process of its own, which never closes its executor. */
function startParent(job) {
  const script = `
    import { LocalExecutor } from '${import.meta.resolve('#dist/index/ingest/jobs/local-executor.js')}';
    console.log((await new LocalExecutor({ entry: new URL('${entry}') }).run(${JSON.stringify(job)}, {})).name);`;
  return spawn(process.execPath, ['--input-type=module', '--eval', script]);
}

async function pidIn(mark) {
  while (!existsSync(mark) || readFileSync(mark).length === 0) await setTimeout(50);
  return Number(readFileSync(mark));
}

async function ended(pid) {
  for (;;) {
    // A container may have no process that reaps orphans.
    const state = Buffer.concat(await spawn('ps', ['-o', 'stat=', '-p', pid]).stdout.toArray()).toString();
    if (!/^\s*[^Z\s]/.test(state)) return true;
    await setTimeout(100);
  }
}

test('a crash is blamed on the job that causes it, and not on one that was unlucky', async (t) => {
  const run = runner(t);
  const outcomes = await Promise.all([run('a'), run('crash'), run('b'), run('c')]);
  t.deepEqual(
    outcomes.map(({ name, failure }) => name ?? failure.code),
    ['a', 'WORKER_FAILED', 'b', 'c'],
  );
  t.like(await run('crash once', { mark: join(scratch(), 'mark') }), { name: 'crash once' });
});

test('an endless job is given up, and the others are done', async (t) => {
  const run = runner(t, { workers: 1 });
  const [endless, other] = await Promise.all([run('endless', { seconds: 0.5 }), run('a', { size: 1e7 })]);
  t.deepEqual(endless.failure, { code: 'LIMIT_EXCEEDED', reason: 'it was not done after 0.5 s' });
  t.is(other.name, 'a');
});

test('jobs that would not fit in memory together run in turn', async (t) => {
  const run = runner(t, { memory: 1e8 });
  const [a, b] = await Promise.all([run('slow', { size: 6e6 }), run('slow', { size: 6e6 })]);
  t.true(b.from >= a.to);
});

test('workers that cannot start fail the run, and blame no file', async (t) => {
  const run = runner(t, { entry: new URL('absent.js', import.meta.url) });
  await t.throwsAsync(run('a'), { code: 'WORKER_FAILED', message: /cannot start a worker/ });
});

test('an abort ends the worker of a running job', async (t) => {
  const [stop, mark] = [new AbortController(), join(scratch(), 'mark')];
  const running = runner(t)('endless', { mark }, stop.signal);
  const pid = await pidIn(mark);
  stop.abort(new Error('enough'));
  await t.throwsAsync(running, { message: 'enough' });
  await ended(pid);
});

test('idle workers do not keep their parent alive', async (t) => {
  const parent = startParent({ name: 'a', size: 1 });
  const [output, [status]] = await Promise.all([parent.stdout.toArray(), once(parent, 'exit')]);
  t.deepEqual([output.join(''), status], ['a\n', 0]);
});

test('a busy worker does not outlive a parent that is killed', async (t) => {
  const mark = join(scratch(), 'mark');
  const parent = startParent({ name: 'endless', size: 1, mark });
  const pid = await pidIn(mark);
  parent.kill('SIGKILL');
  t.true(await ended(pid));
});
