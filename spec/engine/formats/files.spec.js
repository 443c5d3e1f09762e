import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { isModelName, LIMITS, loadMesh, readMesh, readModelFile } from '#dist/engine/formats/index.js';
import { surfaceArea } from '#dist/engine/mesh.js';
import { modelXml, pack3mf, to3mf } from '../../helpers/3mf-files.js';
import { igesRectangle, toStep } from '../../helpers/cad-files.js';
import { gltfOf, packGltf } from '../../helpers/gltf-files.js';
import { toOff, writeMesh } from '../../helpers/mesh-files.js';
import { lPrism } from '../../helpers/meshes.js';
import { isRefused } from '../../helpers/reading.js';
import { scratch } from '../../helpers/scratch.js';

test('a model is known by its extension, in any letter case', (t) => {
  t.deepEqual(['a.STL', 'b.c/d (1).Gltf', 'a.stl.txt', 'stl', 'a.fbx'].map(isModelName), [
    true,
    true,
    false,
    false,
    false,
  ]);
});

test('another extension is refused by name', isRefused, 'a.fbx', 'x', /".fbx".*\.stl/, 'UNSUPPORTED_FORMAT');

test('units apply only to a format that states none', async (t) => {
  const path = writeMesh(join(scratch(), 'a.stl'), lPrism());
  t.is((await loadMesh(path)).unit, undefined);
  const scaled = await loadMesh(path, { units: 'cm' });
  t.deepEqual([scaled.unit, surfaceArea(scaled)], ['mm', 2600]);
  t.is(surfaceArea(await readMesh(to3mf(lPrism()), 'a.3mf', { units: 'cm' })), 26);
  await t.throwsAsync(loadMesh(path, { units: 'yards' }), { code: 'INVALID_ARGUMENT', message: /"yards"/ });
});

test('bytes are read from the middle of a larger buffer', async (t) => {
  const bytes = new Uint8Array([9, ...toOff(lPrism()), 57]);
  t.is(surfaceArea(await readMesh(bytes.subarray(1, -1), 'a.off')), 26);
});

test('a missing file, a folder and a FIFO are refused at once', async (t) => {
  const folder = scratch();
  execFileSync('mkfifo', [join(folder, 'pipe.stl')]);
  for (const [name, message] of [
    ['gone.stl', /gone.stl: .*no such file/],
    ['.', /a folder/],
    ['pipe.stl', /not a regular file/],
  ]) {
    await t.throwsAsync(readModelFile(join(folder, name)), { code: 'UNREADABLE_FILE', message });
  }
});

test('a file past the size limit is refused unread', async (t) => {
  const path = writeMesh(join(scratch(), 'a.stl'), lPrism());
  truncateSync(path, LIMITS.fileBytes + 1);
  await t.throwsAsync(loadMesh(path), { code: 'LIMIT_EXCEEDED', message: /a.stl: .*2000000001 bytes/ });
});

/** A model in root/parts whose buffer is at `uri`, with good buffers inside and outside the root. */
function collection(uri) {
  const outside = scratch();
  const root = join(outside, 'root');
  const path = join(root, 'parts', 'a.gltf');
  const file = gltfOf(lPrism());
  mkdirSync(join(root, 'parts'), { recursive: true });
  for (const name of ['secret.bin', 'root-2.bin', 'root/shared.bin', 'root/parts/pièce 1%.bin']) {
    writeFileSync(join(outside, name), file.buffer);
  }
  symlinkSync(join(outside, 'secret.bin'), join(root, 'parts', 'link.bin'));
  symlinkSync(outside, join(root, 'parts', 'up'));
  writeFileSync(path, packGltf(file, uri));
  return { root, path };
}

for (const uri of ['pi%C3%A8ce%201%25.bin', 'pièce 1%.bin', '../shared.bin', '..\\shared.bin']) {
  test(`the side file ${uri} is read inside the root`, async (t) => {
    const { root, path } = collection(uri);
    t.is(surfaceArea(await loadMesh(path, { root })), 26e6);
  });
}

for (const uri of [
  '../../secret.bin',
  '%2e%2e/%2e%2e/secret.bin',
  '../../root-2.bin',
  '../../absent.bin',
  'link.bin',
  'up/secret.bin',
]) {
  test(`the side file ${uri} is refused as outside the root`, async (t) => {
    const { root, path } = collection(uri);
    await t.throwsAsync(loadMesh(path, { root }), {
      message: /a.gltf: side file .* outside the collection's folder/,
    });
  });
}

test("the root is the model's own folder unless given", async (t) => {
  await t.throwsAsync(loadMesh(collection('../shared.bin').path), { message: /outside/ });
});

test('a missing side file is named', async (t) => {
  await t.throwsAsync(loadMesh(collection('gone.bin').path), {
    code: 'UNREADABLE_FILE',
    message: /"gone.bin"/,
  });
});

for (const uri of [
  'https://models.invalid/a.bin',
  'file:///a.bin',
  '//models.invalid/a.bin',
  '/a.bin',
  'C:\\a.bin',
]) {
  test(`${uri} is never asked for`, async (t) => {
    const reading = readMesh(packGltf(gltfOf(lPrism()), uri), 'a.gltf', { sideFile: () => t.fail() });
    await t.throwsAsync(reading, { message: /URL or absolute path/ });
  });
}

test(
  'bytes alone can reach no side file',
  isRefused,
  'a.gltf',
  packGltf(gltfOf(lPrism()), 'package.json'),
  /was not given/,
);

test('the libraries print nothing, on good files or bad', (t) => {
  const folder = scratch();
  const files = {
    'a.igs': igesRectangle(1, 1),
    'b.stp': toStep(lPrism(), { more: ['NOT VALID('] }),
    'c.3mf': pack3mf(modelXml('')),
    'd.3mf': to3mf(lPrism()),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  const script = `
    import { loadMesh } from '#dist/engine/formats/index.js';
    const results = await Promise.allSettled(process.argv.slice(1).map((path) => loadMesh(path)));
    gc();
    setTimeout(() => console.log(results[0].status, results[2].status), 20);`;
  const paths = Object.keys(files).map((name) => join(folder, name));
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--expose-gc', '--input-type=module', '-e', script, ...paths],
    { encoding: 'utf8' },
  );
  t.deepEqual([stdout, stderr], ['fulfilled rejected\n', '']);
});
