import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { Redis } from 'ioredis';
import { buildIndex, ShapeIndex } from 'octomatch';
import { RedisServer } from '#dist/bench/redis-server.js';
import { getProfile } from '#dist/engine/profiles.js';
import { QueueExecutor } from '#dist/index/queue/queue-executor.js';
import { cli, cliJson, startCli } from '../helpers/cli.js';
import { toOff, writeMesh } from '../helpers/mesh-files.js';
import { box, randomShape } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';
import { writeZip } from '../helpers/zip-files.js';

const PASSWORD = 'sesame-4711';
const FILES = 600;
const models = scratch();
const newIndex = () => join(scratch(), 'index');

async function contentsOf(path) {
  const index = await ShapeIndex.open(path, { readOnly: true });
  const entries = [...index.store.entries()].map(([, entry]) => entry).sort((a, b) => (a.id < b.id ? -1 : 1));
  const contents = entries.map(({ id, measures, source }) => {
    const words = Buffer.from(index.signatureOf(id).words.buffer).toString('base64');
    return { id, measures, contentHash: source.contentHash, words };
  });
  await index.close();
  return contents;
}

let local;
test.before(async () => {
  for (let seed = 0; seed < FILES; seed++) writeMesh(join(models, `${seed}.stl`), randomShape(seed));
  writeZip(join(models, 'pack.zip'), { 'box.off': toOff(box()) });
  writeFileSync(join(models, 'broken.stl'), 'solid');
  const path = newIndex();
  local = { skipped: (await buildIndex(path, [models])).skipped, contents: await contentsOf(path) };
});

async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}

async function cluster(t) {
  const server = await new RedisServer(PASSWORD).start();
  const redis = new Redis(server.url, { maxRetriesPerRequest: null }).on('error', () => {});
  t.teardown(() => server.kill());
  t.teardown(() => redis.disconnect());
  const start = (words) => {
    const started = startCli([...words, '--queue', server.url, '--json']);
    t.teardown(() => started.child.kill('SIGKILL'));
    return started;
  };
  return {
    server,
    redis,
    build: (index, ...words) => start(['build', index, models, ...words]),
    async worker(...words) {
      const worker = start(['worker', '--workers', 1, ...words]);
      await until(() => worker.output.stderr.includes('waiting for jobs'));
      return worker;
    },
    /** Waits until some batches are done and others are being worked on. */
    midway: () =>
      until(
        async () => (await redis.get('octomatch:extract:id')) > 8 && redis.llen('octomatch:extract:active'),
      ),
  };
}

async function endsLikeLocal(t, build, index) {
  const { status, stdout, stderr } = await build.done;
  t.is(status, 3, stderr);
  t.deepEqual(JSON.parse(stdout).skipped, local.skipped);
  t.deepEqual(await contentsOf(index), local.contents);
  return JSON.parse(stdout);
}

test.serial('two builds share a server, with few jobs in flight and none left', async (t) => {
  const { redis, build, worker } = await cluster(t);
  const { child, done } = await worker();
  const indexes = [newIndex(), newIndex()];
  let [running, mostWaiting] = [true, 0];
  const ends = Promise.all(indexes.map((index) => endsLikeLocal(t, build(index), index))).finally(
    () => (running = false),
  );
  await until(async () => {
    mostWaiting = Math.max(mostWaiting, await redis.llen('octomatch:extract:wait'));
    return !running;
  });
  await ends;
  t.true(mostWaiting > 0 && mostWaiting <= 8, `${mostWaiting} batches waited`);
  child.kill('SIGTERM');
  const { status, stdout, stderr } = await done;
  t.deepEqual([status, JSON.parse(stdout)], [0, { extracted: 2 * (FILES + 1), failed: 2, refused: 0 }]);
  t.false(stderr.includes(PASSWORD));
  t.deepEqual(
    (await redis.keys('*')).filter((key) => /\d|replies|workers/.test(key)),
    [],
  );
});

test.serial('a worker that is killed has its jobs taken over', async (t) => {
  const { build, worker, midway } = await cluster(t);
  const [doomed, index] = [await worker(), newIndex()];
  const building = build(index);
  await midway();
  doomed.child.kill('SIGKILL');
  await worker();
  await endsLikeLocal(t, building, index);
});

test.serial('a builder that is killed resumes', async (t) => {
  const { build, worker, midway } = await cluster(t);
  const [slow, index] = [await worker(), newIndex()];
  const doomed = build(index);
  await midway();
  // Held still, so that the builder commits what it has and cannot finish.
  slow.child.kill('SIGSTOP');
  await until(async () => (await contentsOf(index)).length > 0);
  doomed.child.kill('SIGKILL');
  await doomed.done;
  slow.child.kill('SIGCONT');
  const { added, unchanged } = await endsLikeLocal(t, build(index), index);
  t.true(added > 0 && unchanged > 0);
});

test.serial('a restart of the server that loses every job loses no shape', async (t) => {
  const { server, build, worker, midway } = await cluster(t);
  await worker();
  const index = newIndex();
  const building = build(index);
  await midway();
  await server.kill();
  await until(() => building.output.stderr.includes('does not answer'));
  await server.start();
  await endsLikeLocal(t, building, index);
});

test.serial(
  'a worker reads from its own mount point, and one that sees no files stops the build',
  async (t) => {
    const { build, worker } = await cluster(t);
    const blind = await worker('--map', `${models}=${scratch()}`);
    t.regex((await build(newIndex()).done).stderr, /the worker on .* cannot see .*--map/);
    blind.child.kill('SIGTERM');
    await blind.done;

    const elsewhere = scratch();
    cpSync(models, elsewhere, { recursive: true });
    await worker('--map', `${models}=${elsewhere}`);
    const index = newIndex();
    await endsLikeLocal(t, build(index), index);
    t.like((await cliJson(['build', index])).json, { unchanged: FILES + 1 });
  },
);

test.serial('a worker of another descriptor revision refuses the job', async (t) => {
  const { server, worker } = await cluster(t);
  await worker();
  const executor = await QueueExecutor.open(server.url, { waitSeconds: 30 });
  t.teardown(() => executor.close());
  const profile = structuredClone(getProfile('rsh'));
  profile.global[0].revision++;
  await t.throwsAsync(executor.run({ file: { path: join(models, '0.stl') }, size: 1 }, profile), {
    code: 'PROFILE_MISMATCH',
    message: /the worker on .* refuses the job: .*revision/,
  });
});

test.serial(
  'no worker, a wrong password and no server each give a message without the password',
  async (t) => {
    const { server } = await cluster(t);
    const index = newIndex();
    const failsWith = async (message, words, url, env) => {
      const { status, stdout, stderr } = await cli([...words, '--queue', url], { env });
      t.is(status, 1);
      t.regex(stderr, message);
      t.notRegex(stdout + stderr, /sesame/);
      t.false(existsSync(index));
    };
    const build = ['build', index, models, '--queue-wait', 2];
    const bare = server.url.replace(`:${PASSWORD}@`, '');
    await failsWith(/has no worker after 2 s/, build, bare, { OCTOMATCH_QUEUE_PASSWORD: PASSWORD });
    await failsWith(/WRONGPASS/, build, server.url.replace('4711', '0'));
    await failsWith(/NOAUTH/, ['worker'], bare);
    await server.kill();
    await failsWith(/cannot be reached: .*ECONNREFUSED/, build, server.url);
    await failsWith(/cannot be reached: .*ECONNREFUSED/, ['worker'], server.url);
  },
);
