import fs, {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import test from 'ava';
import { open } from 'lmdb';
import { ShapeIndex } from 'octomatch';
import { protocolInMounts } from '#dist/index/store/disk.js';
import { Pages } from '#dist/index/store/pages.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { plainProfile } from '../../helpers/signatures.js';
import {
  closedIndex,
  contentsOf,
  countOf,
  dataFile,
  problemsOf,
  someSignatures,
} from '../../helpers/stores.js';

const WAYS = [{ readOnly: true }, {}, { create: true }];

async function refuses(t, folder, path, expected, ways = WAYS) {
  const before = contentsOf(folder);
  for (const options of ways) await t.throwsAsync(ShapeIndex.open(path, options), expected);
  t.deepEqual(contentsOf(folder), before);
}

test('a path that is not an index is refused, and nothing changes', async (t) => {
  const folder = scratch();
  const code = 'NOT_AN_INDEX';
  writeFileSync(join(folder, 'part.stl'), 'solid');
  await refuses(t, folder, join(folder, 'a', 'b'), { code, message: /does not exist/ }, WAYS.slice(0, 2));
  await refuses(t, folder, join(folder, 'part.stl'), { code, message: /is a file/ });
  await refuses(t, folder, folder, { code });
  await refuses(t, folder, join(folder, 'part.stl', 'below'), { code: 'UNWRITABLE_FILE' }, WAYS.slice(2));
  await t.throwsAsync(ShapeIndex.create(folder), { code, message: /"part.stl"; expected a new or empty/ });
});

test('the LMDB store of another program is left alone', async (t) => {
  const path = scratch();
  const theirs = open({ path, noSubdir: false });
  theirs.openDB({ name: 'records' }).putSync('a', 1);
  await theirs.close();
  rmSync(join(path, 'lock.mdb'));
  await refuses(t, path, path, { code: 'NOT_AN_INDEX', message: /another program/ });
});

test('an empty, garbage or truncated store is called damaged', async (t) => {
  const path = await closedIndex(t, 100);
  const whole = readFileSync(dataFile(path));
  const cuts = [0, 100, 4096, 8192, 20000, whole.length >> 1].map((size) => whole.subarray(0, size));
  const zeroed = Buffer.from(whole).fill(0, 2 ** 15);
  for (const bytes of [...cuts, zeroed, Buffer.alloc(whole.length), Buffer.alloc(whole.length, 'garbage')]) {
    writeFileSync(dataFile(path), bytes);
    await refuses(t, path, path, { code: 'INDEX_DAMAGED' });
  }
});

test('a file that lacks only free pages is sound, and the next commit makes it whole', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(200));
  await index.remove(index.list({ offset: 1, limit: 200 }).entries.map(({ id }) => id));
  for (let i = 0; i < 10; i++) await index.setMetadata(idOf(0), { i });
  await index.close();
  const file = dataFile(index.path);
  const needed = Pages.read(file, (pages) => {
    let end = 0;
    pages.walkData((first, count) => (end = Math.max(end, first + count)));
    return end * pages.pageBytes;
  });
  // As after a commit that took new pages and freed them again.
  const bytes = readFileSync(file);
  for (const meta of [0, bytes.readUInt32LE(48)])
    bytes.writeUInt32LE(bytes.readUInt32LE(meta + 144) + 50, meta + 144);
  writeFileSync(file, bytes);
  const isShort = () => Pages.read(file, (pages) => pages.isShort);
  t.true(isShort());
  const again = await ShapeIndex.open(index.path);
  await again.setMetadata(idOf(0), null);
  await again.close();
  t.false(isShort());

  writeFileSync(file, bytes);
  truncateSync(file, needed - 1);
  await t.throwsAsync(ShapeIndex.open(index.path), { code: 'INDEX_DAMAGED', message: /cut short/ });
});

test('a newer format is refused by name, whatever databases it has', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, []);
  index.store.write(() => index.store.table('header').set('', { format: 7 }));
  index.store.environment.free.dropSync();
  await index.close();
  for (const options of WAYS) {
    const message = /format version 7; this Octomatch reads up to 1$/;
    await t.throwsAsync(ShapeIndex.open(index.path, options), { code: 'INDEX_TOO_NEW', message });
  }
});

test('what a killed creation left is accepted, and cleared away later', async (t) => {
  const path = scratch();
  const draft = join(path, `draft-${'0'.repeat(36)}`);
  mkdirSync(draft);
  writeFileSync(dataFile(draft), '');
  utimesSync(draft, 0, 0);
  t.is(await countOf(path, { create: true }), 0);
  t.deepEqual(readdirSync(path).sort(), ['data.mdb', 'lock.mdb']);
});

test('of two creations at once, one wins', async (t) => {
  const path = join(scratch(), 'parts.index');
  const results = await Promise.allSettled([ShapeIndex.create(path), ShapeIndex.create(path)]);
  t.deepEqual(results.map(({ reason }) => reason?.code).sort(), ['INDEX_EXISTS', undefined]);
  for (const { value } of results) await value?.close();
});

test('a writer, and threads, can join a reader in one process', async (t) => {
  const path = await closedIndex(t, 3);
  const reader = await ShapeIndex.open(path, { readOnly: true });
  const writer = await ShapeIndex.open(path);
  const actor = new URL('../../helpers/store-actor.js', import.meta.url);
  const threads = [100, 200].map((first) =>
    once(new Worker(actor, { argv: ['add', path, first, 50, 5] }), 'exit'),
  );
  putSignatures(writer, someSignatures(2), 3);
  t.deepEqual(await Promise.all(threads), [[0], [0]]);
  await writer.close();
  t.is(reader.count, 105);
  await t.throwsAsync(reader.remove([idOf(0)]), { code: 'INDEX_READ_ONLY' });
  await reader.close();
  t.deepEqual(await problemsOf(path), []);
});

test('a write to an index that was deleted fails', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, []);
  rmSync(index.path, { recursive: true });
  t.throws(() => putSignatures(index, someSignatures(1)), { code: 'NOT_AN_INDEX', message: /deleted/ });
});

(process.platform === 'linux' ? test.serial : test.skip)(
  'on NFS and SMB an index is read, but not written',
  async (t) => {
    const path = await closedIndex(t, 3);
    const { size } = statSync(dataFile(path));
    const { statfsSync } = fs;
    t.teardown(() => ((fs.statfsSync = statfsSync), syncBuiltinESMExports()));
    for (const [type, name] of [
      [0x6969, 'NFS'],
      [0xfe534d42, 'SMB'],
      [0xff534d42 | 0, 'SMB'],
    ]) {
      fs.statfsSync = (at) => ({ ...statfsSync(at), type });
      syncBuiltinESMExports();
      const expected = {
        code: 'NETWORK_FILESYSTEM',
        message: new RegExp(`is on ${name}.*the models may stay`),
      };
      await t.throwsAsync(ShapeIndex.open(path), expected);
      await t.throwsAsync(ShapeIndex.create(join(path, 'new', 'index')), expected);
      t.is(await countOf(path, { readOnly: true }), 3);
    }
    t.false(existsSync(join(path, 'new')));
    t.is(statSync(dataFile(path)).size, size);
  },
);

test('on macOS, the innermost mount decides', (t) => {
  const mounts = [
    '/dev/disk3s1 on / (apfs, sealed, local)',
    '//ann@nas/cad on /Volumes/cad (2) (smbfs, nodev, mounted by ann)',
    'nas:/home on /mnt (nfs)',
    '/dev/disk4 on /mnt/stick (msdos, local)',
  ].join('\n');
  const paths = ['/Users/ann', '/Volumes/cad (2)/x', '/mnt', '/mnt/stick/x', '/mnt2'];
  t.deepEqual(
    paths.map((path) => protocolInMounts(mounts, path)),
    [undefined, 'SMB', 'NFS', undefined, undefined],
  );
});
