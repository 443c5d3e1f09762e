import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import test from 'ava';
import { cli, startCli } from '../helpers/cli.js';
import { toStl } from '../helpers/mesh-files.js';
import { box, nut } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';
import { begin, call, collection, serve } from './served.js';

const { indexPath } = await collection({ 'box.stl': box(1, 2, 3) });

test('on SIGTERM, answers the request in hand, removes the uploads and exits with 0', async (t) => {
  const temporary = scratch();
  const { child, output, done } = startCli(['serve', indexPath, '--port', 0, '--json'], {
    env: { TMPDIR: temporary },
  });
  t.teardown(() => child.kill());
  await once(child.stdout, 'data');
  const server = JSON.parse(output.stdout);

  const body = toStl(nut());
  const options = { method: 'POST', headers: { 'content-length': body.length } };
  const { outgoing, answer } = begin(server, 'api/search', { name: 'a.stl' }, options);
  outgoing.write(body.subarray(0, 100));
  await call(server, 'api/uploads', { name: 'kept.stl' }, { body });
  t.is(readdirSync(temporary).length, 1);

  child.kill('SIGTERM');
  while (
    await call(server, 'api/health').then(
      ({ status }) => status === 200,
      () => false,
    )
  );
  outgoing.end(body.subarray(100));
  t.is((await answer).status, 200);
  t.like(await done, { status: 0, stderr: '' });
  t.deepEqual(readdirSync(temporary), []);
});

test('will not go by a public name without a token', async (t) => {
  const args = ['serve', indexPath, '--port', 0, '--allow-host', 'parts.example'];
  const { status, stderr } = await cli(args, { env: { OCTOMATCH_TOKEN: '' } });
  t.is(status, 2);
  t.regex(stderr, /^octomatch: .*OCTOMATCH_TOKEN.*\n$/);
});

test('says so when the port is taken', async (t) => {
  const { url } = await serve(t, indexPath);
  const { status, stderr } = await cli(['serve', indexPath, '--port', new URL(url).port]);
  t.is(status, 1);
  t.regex(stderr, /^octomatch: .*already in use.*\n$/);
});
