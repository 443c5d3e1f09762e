import { execFileSync } from 'node:child_process';
import { setImmediate } from 'node:timers/promises';
import test from 'ava';
import { Gate } from '#dist/server/jobs/gate.js';
import { Lane } from '#dist/server/jobs/lane.js';
import { box } from '../helpers/meshes.js';
import { collection } from './served.js';

test('a gate runs tasks in turn, refuses those it has no room for, and forgets those that leave', async (t) => {
  const gate = new Gate(1, 2);
  const ran = [];
  const task = (name) => async () => {
    ran.push(name);
    await setImmediate();
    if (name === 'first') throw new Error('failed');
  };
  const leaving = new AbortController();
  const passes = [
    gate.pass(task('first')),
    gate.pass(task('left'), leaving.signal),
    gate.pass(task('second')),
  ];
  passes.push(gate.pass(task('refused')));
  leaving.abort();
  passes.push(gate.pass(task('third')));
  const outcomes = await Promise.allSettled(passes);
  t.deepEqual(ran, ['first', 'second', 'third']);
  t.is(outcomes[3].reason.code, 'BUSY');
});

test('a job that nobody waits for is stopped, and the next one runs', async (t) => {
  const { indexPath, idOf } = await collection({ 'box.stl': box() });
  const lane = new Lane({ indexPath, workers: 1, maxWaiting: 1, niceness: 0 });
  t.teardown(() => lane.close());
  await lane.run('list', {});

  // Reading a pipe that nobody writes to never ends.
  const file = idOf('endless');
  execFileSync('mkfifo', [file]);
  const leaving = new AbortController();
  const endless = lane.run('thumbnail', { file, name: 'a.stl' }, { signal: leaving.signal });
  const next = lane.run('list', {});
  await setImmediate();
  leaving.abort();
  await t.throwsAsync(endless, { any: true, name: 'AbortError' });
  t.is((await next).total, 1);
});
