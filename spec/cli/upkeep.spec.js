import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { buildIndex, ShapeIndex } from 'octomatch';
import { readManifest } from '#dist/index/filter/manifest.js';
import { cli, cliJson, MAIN, startCli } from '../helpers/cli.js';
import { idOf, indexOfSignatures, putSignatures } from '../helpers/indexes.js';
import { scratch } from '../helpers/scratch.js';
import { plainProfile } from '../helpers/signatures.js';
import {
  buildArguments,
  closedIndex,
  countOf,
  dataFile,
  flipBit,
  folderOfBoxes,
  problemsOf,
  someSignatures,
} from '../helpers/stores.js';

const posix = process.platform === 'win32' ? test.skip : test;
/** Mounts that only one process sees need Linux's user namespaces. */
const mounting =
  spawnSync('unshare', ['-Urm', 'mount', '-t', 'tmpfs', 'none', scratch()]).status === 0 ? test : test.skip;

/** Runs a shell script in which `octomatch` is the command, and `$1`, `$2`... are `args`. */
function shell(script, args, prefix = []) {
  const [program, ...rest] = [
    ...prefix,
    'sh',
    '-c',
    `octomatch() { "$NODE" "$MAIN" "$@"; }; ${script}`,
    'sh',
    ...args,
  ];
  const env = { ...process.env, NODE: process.execPath, MAIN };
  return new Promise((resolve) =>
    execFile(program, rest.map(String), { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/** Runs a command that may write no file past `bytes`, and expects it to fail cleanly. */
async function failsForRoom(t, bytes, args) {
  const { status, stderr } = await shell(`ulimit -f ${Math.floor(bytes / 512)}; octomatch "$@"`, args);
  t.is(status, 1);
  t.regex(stderr, /octomatch: .*(disk is full|largest size allowed).*\n$/);
}

test('verify names a damaged shape; after --repair, a build extracts it again', async (t) => {
  const [path, models] = [scratch(), folderOfBoxes(3)];
  await buildIndex(path, [models], { profile: 'sil', workers: 1 });
  const id = join(models, '1.stl');
  const index = await ShapeIndex.open(path);
  const { words } = index.signatureOf(id);
  await index.close();
  flipBit(path, Buffer.from(words.slice(0, 32).buffer));

  const found = await cli(['verify', path]);
  t.like(found, { status: 1, stdout: `damaged ${id}: its signature is missing or fails its checksum\n` });
  t.regex(found.stderr, /--repair/);
  t.like(await cliJson(['verify', path, '--repair']), {
    status: 0,
    json: { ok: true, count: 2, repaired: [{ id }] },
  });
  t.like(await buildIndex(path, [], { workers: 1 }), { added: 1, unchanged: 2 });
});

test('backup makes an index, and a truncated one gets a line and status 1', async (t) => {
  const to = join(scratch(), 'copy.index');
  t.like(await cliJson(['backup', await closedIndex(t, 50), to]), { status: 0, json: { count: 50 } });
  truncateSync(dataFile(to), statSync(dataFile(to)).size >> 1);
  const { status, stdout, stderr } = await cli(['query', to, '--id', idOf(1)]);
  t.deepEqual([status, stdout], [1, '']);
  t.regex(stderr, /^octomatch: the index is damaged: the store is cut short.*\n$/);
});

test('two first builds at once end with every shape', async (t) => {
  const [path, ...folders] = [join(scratch(), 'parts.index'), folderOfBoxes(8), folderOfBoxes(5)];
  const results = await Promise.all(folders.map((models) => cli(buildArguments(path, models))));
  t.like(results, [{ status: 0 }, { status: 0 }]);
  t.deepEqual(await problemsOf(path), []);
  t.like(await buildIndex(path), { added: 0, unchanged: 13 });
});

posix('a build that runs out of room says so, and resumes', async (t) => {
  const [path, models] = [scratch(), folderOfBoxes(12)];
  await buildIndex(path, [join(models, '0.stl')], { profile: 'sil', workers: 1 });
  await failsForRoom(t, statSync(dataFile(path)).size + 6000, buildArguments(path, models));
  t.deepEqual(await problemsOf(path), []);
  await buildIndex(path, [models], { workers: 1 });
  t.is(await countOf(path), 12);
});

posix('a removal, a rebuild and a backup that run out of room say so, and lose nothing', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, []);
  putSignatures(index, someSignatures(300));
  const { bytes } = index.info();
  await failsForRoom(t, 8192, ['remove', index.path, idOf(0)]);
  t.is(index.count, 300);
  // There is room for the removal, and none for the graph that follows it.
  await failsForRoom(t, bytes + 2 ** 16, ['remove', index.path, idOf(0)]);
  t.is(index.count, 299);
  const folder = scratch();
  await failsForRoom(t, bytes / 2, ['backup', index.path, join(folder, 'copy')]);
  t.deepEqual(readdirSync(folder), []);
  t.deepEqual(await problemsOf(index.path), []);
  await index.optimize();
  t.truthy(readManifest(index.store));
});

mounting('on a disk that is really full, an index is read, and none is written or made', async (t) => {
  const script = `mount -t tmpfs -o size=1m none "$2"; cp -r --sparse=never "$1" "$2/old"; cat /dev/zero >"$2/filler" 2>/dev/null
    octomatch remove "$2/old" ${idOf(0)}; echo $?; octomatch build "$2/new" "$3"; echo $?; octomatch verify "$2/old"`;
  const index = await indexOfSignatures(t, plainProfile, someSignatures(20));
  await index.close();
  const compact = join(scratch(), 'copy');
  await cli(['backup', index.path, compact]);
  await countOf(compact);
  const { stdout, stderr } = await shell(script, [compact, scratch(), folderOfBoxes(1)], ['unshare', '-Urm']);
  t.is(stdout, '1\n1\nThe index is sound, and holds 20 shapes.\n');
  t.is(stderr.match(/octomatch: .*the disk is full/g).length, 2);
});

mounting('an index on read-only media is searched, and not written', async (t) => {
  const script = `rm "$1/lock.mdb"; mount --bind -o ro "$1" "$1"
    octomatch query "$1" --id ${idOf(0)} -k 1 --json; octomatch remove "$1" ${idOf(0)}`;
  const { status, stdout, stderr } = await shell(script, [await closedIndex(t, 5)], ['unshare', '-Urm']);
  t.is(JSON.parse(stdout).results.length, 1);
  t.is(status, 1);
  t.regex(stderr, /^octomatch: .* read-only\n$/);
});

/** Presses Ctrl-C soon after `isDue`, and gives the status that a shell would see. */
async function interrupt(args, isDue) {
  const { child, done } = startCli(args);
  while (!isDue() && child.exitCode === null) await setTimeout(5);
  await setTimeout(50);
  child.kill('SIGINT');
  const { status, signal } = await done;
  return signal === 'SIGINT' ? 130 : status;
}

posix('Ctrl-C keeps what a build has committed', async (t) => {
  const index = await ShapeIndex.create(scratch(), { profile: 'sil' });
  t.teardown(() => index.close());
  const models = folderOfBoxes(3000);
  const status = await interrupt(buildArguments(index.path, models), () => index.count > 0);
  t.is(status, 130);
  t.true(index.count > 0 && index.count < 3000);
  t.deepEqual(await problemsOf(index.path), []);
  t.like(await buildIndex(index, [models], { dryRun: true }), { unchanged: index.count });
});

posix('Ctrl-C in the rebuild that follows a removal keeps the removal', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, []);
  putSignatures(index, someSignatures(4000));
  const status = await interrupt(['remove', index.path, idOf(0)], () => index.count < 4000);
  t.is(status, 130);
  t.is(index.count, 3999);
  t.deepEqual(await problemsOf(index.path), []);
  t.deepEqual(readdirSync(index.path).sort(), ['data.mdb', 'lock.mdb']);
});
