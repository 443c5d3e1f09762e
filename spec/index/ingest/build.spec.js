import {
  cpSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import test from 'ava';
import { buildIndex, exportSignatures, forgetRoots, importSignatures, ShapeIndex } from 'octomatch';
import { gltfOf, packGltf } from '../../helpers/gltf-files.js';
import { writeMesh } from '../../helpers/mesh-files.js';
import { box, randomShape } from '../../helpers/meshes.js';
import { collection, numbered } from './collection.js';

/** Builds, and adds whether any file had to be read. */
async function watched(build, options) {
  let read = false;
  const report = await build({ ...options, onProgress: ({ stage }) => (read ||= stage === 'extracting') });
  return { ...report, read };
}

const stampOf = ({ store }, id) => store.refresh().stamps[store.slotOf(id)];

test('a second build reads only new and changed files, which keep their metadata', async (t) => {
  const { index, at, build } = await collection(t, ['a.stl', 'b.stl', 'c.stl']);
  utimesSync(at('a.stl'), 1, 1);
  t.like(await build(), { added: 3, updated: 0, unchanged: 0, removed: 0, skipped: [] });
  t.like(await watched(build), { added: 0, unchanged: 3, read: false });

  await index.setMetadata(at('a.stl'), { rev: 'A' });
  const [signature, stamp] = [index.signatureOf(at('a.stl')), stampOf(index, at('b.stl'))];
  // The same size and modification time, as `cp -p` of an edited binary STL gives.
  utimesSync(writeMesh(at('a.stl'), randomShape(9)), 1, 1);
  utimesSync(at('b.stl'), 2, 2);
  writeMesh(at('d.off'), box());
  t.like(await build({}, []), { added: 1, updated: 1, unchanged: 2 });
  t.notDeepEqual(index.signatureOf(at('a.stl')), signature);
  t.deepEqual(index.get(at('a.stl')).metadata, { rev: 'A' });
  t.is(stampOf(index, at('b.stl')), stamp);
});

test('one file has one id through links, hard links, loops and overlapping roots', async (t) => {
  const { home, root, at, build, names } = await collection(t, ['sub/part.stl']);
  writeMesh(join(home, 'beside.stl'), box());
  symlinkSync(at('sub/part.stl'), at('alias.stl'));
  symlinkSync(at('sub'), at('again'));
  symlinkSync(root, at('sub/loop'));
  symlinkSync(home, at('up'));
  symlinkSync('self', at('self'));
  symlinkSync(root, join(home, 'door'));
  linkSync(at('sub/part.stl'), at('sub/twin.stl'));
  t.like(await build({}, [relative('.', root), at('sub'), join(home, 'door')]), { added: 1, skipped: [] });
  linkSync(at('sub/part.stl'), at('earlier.stl'));
  t.like(await build({}, [at('earlier.stl')]), { added: 0, unchanged: 1 });
  t.like(await build({ prune: true }, []), { added: 0, unchanged: 1, removed: 0 });
  t.deepEqual(names(), ['sub/part.stl']);
});

test('a moved file keeps its signature and metadata, also among copies of it', async (t) => {
  const { index, at, build, names } = await collection(t, ['a.stl', 'other.stl']);
  for (const name of ['b.stl', 'c.stl']) cpSync(at('a.stl'), at(name));
  await build();
  for (const name of ['a', 'b', 'c']) await index.setMetadata(at(`${name}.stl`), { name });
  const stamp = stampOf(index, at('b.stl'));

  renameSync(at('b.stl'), at('renamed.stl'));
  // As a move to another disk does.
  cpSync(at('c.stl'), at('far/c.stl'));
  rmSync(at('c.stl'));
  cpSync(at('other.stl'), at('copy.stl'));
  t.like(await build({ prune: true }), { moved: 2, added: 1, unchanged: 2, removed: 0 });
  t.deepEqual(names(), ['a.stl', 'copy.stl', 'far/c.stl', 'other.stl', 'renamed.stl']);
  t.deepEqual(
    ['renamed.stl', 'far/c.stl'].map((name) => index.get(at(name)).metadata.name),
    ['b', 'c'],
  );
  t.is(stampOf(index, at('renamed.stl')), stamp);
});

test('a root that is away stops a refresh, until it is built where it went or forgotten', async (t) => {
  const { home, root, index, build } = await collection(t, numbered(2));
  await build();
  const [second, third] = [join(home, 'second'), join(home, 'third')];
  renameSync(root, second);
  await t.throwsAsync(build({ prune: true, force: true }, []), { code: 'ROOT_UNAVAILABLE' });
  t.like(await build({}, [second]), { moved: 2, added: 0 });
  t.like(await build({}, []), { unchanged: 2 });
  renameSync(second, third);
  t.is((await forgetRoots(index, [second])).length, 2);
  t.is(index.count, 0);
  await t.throwsAsync(build({}, []), { message: /remembers no roots/ });
});

test('a root that vanishes stops the build, which then resumes', async (t) => {
  const { home, root, index, build } = await collection(t, numbered(60));
  const onProgress = ({ stage, done }) =>
    stage === 'extracting' && done === 1 && renameSync(root, join(home, 'away'));
  await t.throwsAsync(build({ onProgress }), { code: 'ROOT_UNAVAILABLE' });
  const kept = index.count;
  t.true(kept > 0 && kept < 60);
  renameSync(join(home, 'away'), root);
  t.like(await build({}, []), { added: 60 - kept, unchanged: kept, skipped: [] });
});

test('prune needs force past a tenth, has a dry run, and spares what was added by hand', async (t) => {
  const { index, at, build } = await collection(t, numbered(12));
  await index.add([{ path: at('0.stl') }]);
  await build();
  for (const name of ['0.stl', '1.stl']) rmSync(at(name));
  t.like(await build(), { removed: 0, prunable: 1 });
  t.like(await build({ prune: true }), { removed: 1, removedIds: [at('1.stl')] });

  for (const name of ['2.stl', '3.stl']) rmSync(at(name));
  await t.throwsAsync(build({ prune: true }), { code: 'PRUNE_REFUSED', message: /2 of 11 shapes/ });
  writeMesh(at('new.off'), box());
  t.like(await build({ prune: true, dryRun: true }), { added: 1, removed: 2, needsForce: true });
  t.is(index.count, 11);
  t.like(await build({ prune: true, force: true }), { added: 1, removed: 2 });
  t.truthy(index.get(at('0.stl')));
});

test('prune spares other roots, and what lies behind a link that leads nowhere', async (t) => {
  const { home, root, index, at, build } = await collection(t, ['a.stl']);
  const [drive, other] = [join(home, 'drive'), join(home, 'other')];
  writeMesh(join(drive, 'b.off'), box(1, 2, 3));
  writeMesh(join(other, 'c.off'), box(1, 2, 4));
  symlinkSync(drive, at('drive'));
  t.like(await build({}, [root, other]), { added: 3 });
  for (const folder of [drive, other]) rmSync(folder, { recursive: true });
  t.like(await build({ prune: true, force: true }), { removed: 0 });
  rmSync(at('drive'));
  t.like(await build({ prune: true, force: true }), { removedIds: [join(drive, 'b.off')] });
  t.is(index.count, 2);
});

test('roots remember their patterns and units, and new ones take effect', async (t) => {
  const { index, at, build, names } = await collection(t, [
    'a.stl',
    'a (1).stl',
    'x/Drafts/b.stl',
    'c-OLD.stl',
  ]);
  await build({ exclude: ['drafts/', '*-old.stl', 'a (1).stl'], units: 'in' });
  const inches = index.get(at('a.stl')).measures;
  t.is(inches.unit, 'mm');
  t.like(await build({}, []), { added: 0, unchanged: 1 });
  t.like(await build({ exclude: ['x/drafts', 'a.stl'], prune: true, force: true }), { added: 2, removed: 1 });
  t.deepEqual(names(), ['a (1).stl', 'c-OLD.stl']);
  t.like(await build({ exclude: [], units: null }), { added: 2, updated: 2 });
  t.is((inches.radius / index.get(at('a.stl')).measures.radius).toFixed(6), '25.400000');
});

test('a failure is remembered until the file changes, and a shape outlives its broken file', async (t) => {
  const { index, at, build } = await collection(t, ['a.stl']);
  await build();
  writeFileSync(at('a.stl'), readFileSync(at('a.stl')).subarray(0, 300));
  const { skipped } = await build({ prune: true, force: true });
  t.like(skipped, [{ path: at('a.stl'), code: 'INVALID_FILE' }]);
  t.is(index.count, 1);
  t.like(await watched(build), { skipped, read: false });
  t.like(await watched(build, { retry: true }), { skipped, read: true });
  writeMesh(at('a.stl'), box());
  t.like(await build(), { updated: 1, skipped: [] });
});

test('a file that ran out of time is tried again when it is given more', async (t) => {
  const { build } = await collection(t, ['a.stl']);
  const { skipped } = await build({ timeoutSeconds: 0.001 });
  t.like(skipped, [{ code: 'LIMIT_EXCEEDED' }]);
  t.like(await watched(build), { skipped, read: false });
  t.like(await build({ timeoutSeconds: 200 }), { added: 1, skipped: [] });
});

test('a glTF file is read again when its side file changes, and only then', async (t) => {
  const { index, at, build } = await collection(t);
  mkdirSync(at('scenes'), { recursive: true });
  const gltf = gltfOf(box(1, 2, 3));
  writeFileSync(at('scenes/a.gltf'), packGltf(gltf, '../a.bin'));
  t.is((await build()).skipped.length, 1);
  writeFileSync(at('a.bin'), gltf.buffer);
  t.like(await build(), { added: 1 });
  const before = index.get(at('scenes/a.gltf'));
  t.like(await watched(build), { unchanged: 1, read: false });
  writeFileSync(at('a.bin'), gltfOf(box(1, 2, 4)).buffer);
  t.like(await build(), { updated: 1 });
  t.not(index.get(at('scenes/a.gltf')).source.contentHash, before.source.contentHash);
});

test('a build refuses another profile than the index has', async (t) => {
  const { build } = await collection(t, ['a.stl']);
  await t.throwsAsync(build({ profile: 'sil' }), { code: 'PROFILE_MISMATCH' });
});

test('a first build that fails leaves the index to another that has it open', async (t) => {
  const { home, root } = await collection(t, ['a.stl']);
  const path = join(home, 'shared');
  const controller = new AbortController();
  let opening;
  const onProgress = () => {
    opening ??= ShapeIndex.open(path);
    controller.abort(new Error('stopped'));
  };
  const options = { profile: 'rsh', workers: 1, signal: controller.signal, onProgress };
  await t.throwsAsync(buildIndex(path, [root], options), { message: 'stopped' });
  const rival = await opening;
  t.teardown(() => rival.close());
  t.like(await buildIndex(rival, [root], { workers: 1 }), { added: 1 });
});

test('a build gives imported shapes their files back, and spares an id that names another file', async (t) => {
  const { home, root, index, at, build } = await collection(t, ['a.stl', 'b.stl']);
  await build();
  await index.setMetadata(at('a.stl'), { part: 'P-1' });
  await exportSignatures(index, join(home, 'exported'));
  await importSignatures(join(home, 'copy'), join(home, 'exported'));
  const copy = await ShapeIndex.open(join(home, 'copy'));
  t.teardown(() => copy.close());
  await copy.add([{ path: at('a.stl'), id: at('b.stl') }], { workers: 1 });

  const { updated, skipped } = await buildIndex(copy, [root], { workers: 1 });
  t.is(updated, 1);
  t.like(copy.get(at('a.stl')), { source: { path: at('a.stl') }, metadata: { part: 'P-1' } });
  t.like(skipped, [{ path: at('b.stl'), reason: 'its id belongs to another shape' }]);
});

test('a folder that has become empty, as an unmounted drive does, is reported', async (t) => {
  const { at, build } = await collection(t, ['a.stl', 'b.stl']);
  await build();
  for (const name of ['a.stl', 'b.stl']) rmSync(at(name));
  t.like(await build(), { removed: 0, prunable: 2 });
});
