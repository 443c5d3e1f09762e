import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { listModels, loadModel, loadSourceMesh } from 'octomatch';
import { nativePath, textOf } from '#dist/index/ingest/files/paths.js';
import { readSource } from '#dist/index/ingest/files/read-source.js';
import { gltfOf, packGltf } from '../../helpers/gltf-files.js';
import { toOff, toStl, writeMesh } from '../../helpers/mesh-files.js';
import { box, lPrism, randomShape } from '../../helpers/meshes.js';
import { scratch } from '../../helpers/scratch.js';
import { writeZip } from '../../helpers/zip-files.js';
import { collection } from './collection.js';

test('odd names are indexed, clutter is passed over, and other files are counted', async (t) => {
  const long = `${Array(12).fill('d'.repeat(200)).join('/')}/deep.stl`;
  const models = ['UPPER.STL', '[v2] pièce (1).obj', long];
  const clutter = ['._UPPER.STL', '$RECYCLE.BIN/a.stl', '.Trash-1000/a.stl', '#snapshot/a.stl'];
  const { at, build, names } = await collection(t, [...models, ...clutter]);
  for (const name of ['a.txt', 'b.TXT', 'c.sldprt', '.DS_Store']) writeFileSync(at(name), '');
  execFileSync('mkfifo', [at('pipe.stl')]);
  symlinkSync('nowhere', at('dangling.stl'));
  const { skipped, unsupported } = await build();
  t.deepEqual(names(), models);
  t.deepEqual(unsupported, { '.txt': 2, '.sldprt': 1 });
  t.deepEqual(
    skipped.map(({ path, reason }) => [path, reason]),
    [
      [at('dangling.stl'), 'cannot be read: no such file or directory'],
      [at('pipe.stl'), 'cannot be read: it is not a regular file'],
    ],
  );
});

test('names that are not UTF-8 get ids of their own, which lead back to the files', async (t) => {
  const raws = ['caf\xe9.stl', 'caf\xe8.stl', 'caf\xef\xbf\xbdE9.stl'].map((name) =>
    Buffer.from(name, 'latin1'),
  );
  for (const raw of raws) t.deepEqual(Buffer.from(nativePath(textOf(raw))), raw);
  // Other systems refuse such names.
  if (process.platform !== 'linux') return;
  const { root, index, build } = await collection(t);
  const folder = Buffer.from(`${root}/\xff/`, 'latin1');
  mkdirSync(folder, { recursive: true });
  raws.forEach((raw, seed) => writeFileSync(Buffer.concat([folder, raw]), toStl(randomShape(seed))));
  t.like(await build(), { added: 3, skipped: [] });
  t.like(await build({ prune: true }), { unchanged: 3, removed: 0 });
  for (const { source } of index.list().entries) t.is((await loadSourceMesh(source)).state, 'current');
});

test('links to a file with no extension give it one id, by their own name', async (t) => {
  const { home, root, at, build, names } = await collection(t);
  mkdirSync(root);
  writeFileSync(join(home, 'blob'), toStl(box()));
  for (const name of ['a.stl', 'b.stl']) symlinkSync(join(home, 'blob'), at(name));
  await build();
  t.deepEqual(names(), ['a.stl']);
});

test('models in an archive are indexed, and follow its changes', async (t) => {
  const { root, index, at, build, names } = await collection(t);
  mkdirSync(root);
  const gltf = gltfOf(box(1, 2, 3));
  const stable = {
    'scene/a.gltf': packGltf(gltf, 'a.bin'),
    'scene/a.bin': gltf.buffer,
    '__MACOSX/._lid.stl': Buffer.from('x'),
    'drafts/x.stl': toStl(box()),
  };
  writeZip(at('pack.ZIP'), {
    ...stable,
    'lid.stl': toStl(box()),
    'pièce.off': toOff(lPrism()),
    'z.off': toOff(box()),
  });
  t.like(await build({ exclude: ['drafts'] }), { added: 4, skipped: [], unsupported: { '.bin': 1 } });
  t.is((await loadModel({ path: at('pack.ZIP!/lid.stl') })).indices.length, 36);
  const { source } = index.get(at('pack.ZIP!/z.off'));
  t.is((await loadSourceMesh(source)).state, 'current');

  writeZip(at('pack.ZIP'), { ...stable, 'lid.stl': toStl(box(1, 1, 2)), 'l.off': toOff(lPrism()) });
  t.like(await build({ prune: true, force: true }), { updated: 1, moved: 1, unchanged: 1, removed: 1 });
  t.is((await loadSourceMesh(source)).state, 'missing');
  renameSync(at('pack.ZIP'), at('b.zip'));
  t.like(await build(), { moved: 3, added: 0 });
  t.deepEqual(names(), ['b.zip!/l.off', 'b.zip!/lid.stl', 'b.zip!/scene/a.gltf']);

  writeFileSync(at('b.zip'), readFileSync(at('b.zip')).subarray(0, 200));
  const { removed, skipped } = await build({ prune: true, force: true });
  t.is(removed, 0);
  t.regex(skipped[0].reason, /the ZIP archive is damaged/);
});

test('a member that is damaged, encrypted or too large is refused by its cause', async (t) => {
  const refusal = async (edit) => {
    const path = writeZip(join(scratch(), 'a.zip'), { 'a.off': toOff(lPrism()) });
    const bytes = readFileSync(path);
    edit(bytes.subarray(bytes.lastIndexOf('PK\x01\x02')));
    writeFileSync(path, bytes);
    return (await t.throwsAsync(loadModel({ path: `${path}!/a.off` }))).message;
  };
  t.regex(await refusal((entry) => entry[16]++), /fails its checksum/);
  t.regex(await refusal((entry) => (entry[8] |= 1)), /encrypted/);
  t.regex(
    await refusal((entry) => entry.writeUInt32LE(3e9, 24)),
    /3000000000 bytes when unpacked; the limit/,
  );
  t.regex(await refusal((entry) => entry.writeUInt32LE(10, 24)), /too many bytes/);
  t.regex(await refusal((entry) => entry.writeUInt32LE(1e6, 20)), /more bytes than the archive holds/);
});

test('a file that changes while it is read is read again', async (t) => {
  const path = writeMesh(join(scratch(), 'a.stl'), box());
  const reading = readSource({ path }, true);
  writeMesh(path, lPrism());
  const { source, mesh } = await reading;
  t.is(mesh.indices.length, lPrism().indices.length);
  t.deepEqual(source, (await readSource({ path }, false)).source);
});

test('a listing names each model once, with no index', async (t) => {
  const root = scratch();
  writeMesh(join(root, 'a/x.stl'), box());
  symlinkSync(join(root, 'a/x.stl'), join(root, 'y.stl'));
  writeZip(join(root, 'p.zip'), { 'z.off': toOff(box()) });
  const { models } = await listModels(root);
  t.deepEqual(
    models.map(({ path }) => path),
    [join(root, 'p.zip!/z.off'), join(root, 'a/x.stl')],
  );
});
