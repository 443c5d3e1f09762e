import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ShapeIndex } from 'octomatch';
import { getProfile } from '#dist/engine/profiles.js';
import {
  addShapes,
  checkSource,
  extractInProcess,
  Extractor,
  loadSourceMesh,
} from '#dist/index/ingest/index.js';
import { toOff, writeMesh } from '../../helpers/mesh-files.js';
import { box, lPrism, randomShape, subdivide } from '../../helpers/meshes.js';
import { scratch } from '../../helpers/scratch.js';

const profile = getProfile('rsh');

async function emptyIndex(t) {
  const index = await ShapeIndex.create(scratch(), { profile });
  t.teardown(() => index.close());
  return index;
}

test('a path, bytes, a mesh and a signature of one model give the same shape', async (t) => {
  const index = await emptyIndex(t);
  const path = writeMesh(join(scratch(), 'l.off'), lPrism());
  const { signature } = await extractInProcess({ path }, profile);
  const report = await addShapes(index, [
    { path },
    { bytes: readFileSync(path), name: 'bytes.off' },
    { mesh: lPrism(), id: 'mesh', metadata: { rev: 'B' } },
    { signature, id: 'signature' },
  ]);
  t.deepEqual(report, { added: 4, updated: 0, skipped: [] });
  const results = await index.search({ id: path }, { k: 3 });
  t.deepEqual(
    results.map(({ id, distance }) => [id, distance]),
    ['bytes.off', 'mesh', 'signature'].map((id) => [id, 0]),
  );
  t.deepEqual(index.get('mesh').metadata, { rev: 'B' });
});

test('bad inputs are skipped with a code, and the rest are added', async (t) => {
  const index = await emptyIndex(t);
  const { added, skipped } = await addShapes(index, [
    { path: join(scratch(), 'absent.stl') },
    { bytes: Buffer.from('OFF\n3 1'), name: 'cut.off' },
    { mesh: box() },
    { mesh: { positions: [0, 0, 0, 1, 1, 1, 2, 2, 2] }, id: 'line' },
    { mesh: box(), id: 'big', metadata: { count: 1n } },
    'lid.stl',
    null,
    { mesh: box(), id: 'good' },
  ]);
  t.is(added, 1);
  t.deepEqual(
    skipped.map(({ code }) => code),
    [
      'UNREADABLE_FILE',
      'INVALID_FILE',
      'INVALID_ARGUMENT',
      'INVALID_MESH',
      'INVALID_ARGUMENT',
      'INVALID_ARGUMENT',
      'INVALID_ARGUMENT',
    ],
  );
  t.is(skipped[0].reason, 'cannot be read: no such file or directory');
  t.is(skipped[5].reason, "the input is 'lid.stl'; expected an object");
});

test('of two inputs with one id the later stays, with the metadata it had', async (t) => {
  const index = await emptyIndex(t);
  const { signature, measures } = await extractInProcess({ mesh: box() }, profile);
  const report = await addShapes(index, [
    { mesh: subdivide(lPrism(), 2), id: 'part', metadata: { rev: 'A' } },
    { signature, measures, id: 'part' },
  ]);
  t.like(report, { added: 1, updated: 1 });
  t.like(index.get('part'), { measures: { triangles: 12 }, metadata: { rev: 'A' } });
});

test('an endless stream is read only as needed, and an abort keeps what was done', async (t) => {
  const index = await emptyIndex(t);
  const stop = new AbortController();
  let given = 0;
  async function* endless() {
    for (;;) yield { mesh: randomShape(given), id: `shape ${given++}` };
  }
  const onProgress = ({ done }) => done === 5 && stop.abort(new Error('enough'));
  const adding = addShapes(index, endless(), { signal: stop.signal, onProgress, workers: 1 });
  await t.throwsAsync(adding, { message: 'enough' });
  t.true(index.count >= 5);
  t.true(given < 200);
});

test('units scale a mesh without changing the arrays of its owner', async (t) => {
  const mesh = box();
  const { measures } = await extractInProcess({ mesh, units: 'cm' }, profile);
  t.is(Math.round(measures.area), 600);
  t.deepEqual(mesh, box());
});

test('an extractor needs no index, and names the input that it refuses', async (t) => {
  const extractor = new Extractor({ workers: 1 });
  t.teardown(() => extractor.close());
  t.deepEqual(
    await extractor.extract({ bytes: toOff(box()), name: 'box.off' }, profile),
    await extractInProcess({ mesh: box() }, profile),
  );
  await t.throwsAsync(extractor.extract({ bytes: Buffer.alloc(0), name: 'a.stl' }, profile), {
    code: 'INVALID_FILE',
    message: 'a.stl: the file is empty',
  });
});

test('a source is current until its bytes change, and then missing', async (t) => {
  const index = await emptyIndex(t);
  const path = writeMesh(join(scratch(), 'part.stl'), box(1, 2, 3));
  await addShapes(index, [{ path }]);
  const { source } = index.get(path);
  const states = async () => [await checkSource(source), (await loadSourceMesh(source)).state];
  utimesSync(path, 1, 1);
  t.deepEqual(await states(), ['current', 'current']);
  t.is((await loadSourceMesh(source)).mesh.indices.length, 36);
  writeMesh(path, box(1, 2, 4));
  t.deepEqual(await states(), ['changed', 'changed']);
  writeFileSync(path, 'broken');
  t.deepEqual(await states(), ['changed', 'changed']);
  rmSync(path);
  t.deepEqual(await states(), ['missing', 'missing']);
});
