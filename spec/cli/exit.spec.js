import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import test from 'ava';

/** Runs `body` as a command's, in a process of its own, and waits for its first output. */
async function start(body) {
  const source = `
    import { once } from 'node:events';
    import { writeSync } from 'node:fs';
    import { reportFailure, watchOutput } from '#dist/cli/exit.js';
    import { print } from '#dist/cli/output/print.js';
    import { run } from '#dist/cli/run.js';
    watchOutput();
    const timer = setInterval(() => {}, 1000);
    await run({ usage: 'job', async run(_, job) { ${body} } }, []).catch(reportFailure);
    clearInterval(timer);`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', source]);
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([end, stderr]) => [
    ...end,
    stderr,
  ]);
  await once(child.stdout, 'data');
  return { child, ended };
}

const UNTIL_ABORTED = `const aborted = once(job.signal, 'abort'); print('ready'); await aborted;`;

test('Ctrl-C aborts the job, which ends with one line', async (t) => {
  const { child, ended } = await start(`${UNTIL_ABORTED} job.signal.throwIfAborted();`);
  child.kill('SIGINT');
  t.deepEqual(await ended, [130, null, 'octomatch: interrupted\n']);
});

test('a command that returns after SIGTERM has succeeded', async (t) => {
  const { child, ended } = await start(UNTIL_ABORTED);
  child.kill('SIGTERM');
  t.deepEqual(await ended, [0, null, '']);
});

test('a second Ctrl-C ends a job that is stuck in a loop', async (t) => {
  const { child, ended } = await start(`${UNTIL_ABORTED} writeSync(1, 'stuck'); for (;;);`);
  child.kill('SIGINT');
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  t.deepEqual(await ended, [null, 'SIGINT', '']);
});

test('the first Ctrl-C ends a command that takes no signal', async (t) => {
  const { child, ended } = await start(`writeSync(1, 'stuck'); for (;;);`);
  child.kill('SIGINT');
  t.deepEqual(await ended, [null, 'SIGINT', '']);
});

test('a closed pipe ends the command quietly', async (t) => {
  const { child, ended } = await start(`setInterval(() => print('line'), 1);`);
  child.stdout.destroy();
  t.deepEqual(await ended, [0, null, '']);
});
