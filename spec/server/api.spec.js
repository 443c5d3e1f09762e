import { rmSync, writeFileSync } from 'node:fs';
import test from 'ava';
import { decode } from 'fast-png';
import { readMesh, ShapeIndex } from 'octomatch';
import { surfaceArea } from '#dist/engine/mesh.js';
import { decodeFragments } from '#dist/server/schemas/fragments.js';
import { startServer } from '#dist/server/server.js';
import { cliJson } from '../helpers/cli.js';
import { toObj, toStl, writeMesh } from '../helpers/mesh-files.js';
import { box, lPrism, nut, randomShape, rod, rotate, translate } from '../helpers/meshes.js';
import { call, collection, serve } from './served.js';

const { indexPath, idOf, build } = await collection({
  'angle.obj': lPrism(),
  'copies/turned angle & co.obj': rotate(lPrism(), 3),
  'far.obj': translate(box(1, 2, 3), [1e7 + 0.125, 0, 0]),
  'nut.stl': nut(),
  'rod.stl': rod(),
  'gone.stl': randomShape(1),
  'edited.stl': randomShape(2),
});
rmSync(idOf('gone.stl'));
const [angle, turned] = [idOf('angle.obj'), idOf('copies/turned angle & co.obj')];

const index = await ShapeIndex.open(indexPath);
await index.setMetadata(idOf('nut.stl'), { material: 'steel' });
const server = await startServer(indexPath, { port: 0 });
test.after.always(() => Promise.all([server.close(), index.close()]));

const api = (route, values, options) => call(server, `api/${route}`, values, options);
const idsIn = ({ json }) => (json.results ?? json.shapes).map(({ id }) => id);

test.serial('sees what a build commits, in the server and in its workers', async (t) => {
  t.deepEqual(idsIn(await api('shapes', { find: 'late' })), []);
  const late = writeMesh(idOf('late.stl'), randomShape(3));
  await build();
  t.deepEqual((await api('health')).json, { status: 'ok', count: 8 });
  t.deepEqual(idsIn(await api('shapes', { find: 'late.stl' })), [late]);
  t.is((await api('search', { id: late })).status, 200);
  writeMesh(idOf('edited.stl'), box());
});

for (const options of [{ k: 3 }, { k: 4, parts: 2, localWeight: 2, exact: true }, { rerank: true }]) {
  test(`a search by id with ${Object.keys(options).join(', ')} answers as the library does`, async (t) => {
    const { json } = await api('search', { id: angle, ...options });
    t.deepEqual(json.results, await index.search({ id: angle }, options));
  });
}

test('answers a file as query --json does', async (t) => {
  const path = idOf('rod.stl');
  const { json } = await cliJson(['query', indexPath, path, '-k', 3]);
  t.deepEqual((await api('search', { name: path, k: 3 }, { body: toStl(rod()) })).json, json);
});

test('searches with the file in the body', async (t) => {
  const { json } = await api('search', { name: 'part.STL', k: 1, units: 'in' }, { body: toStl(nut()) });
  t.like(json, { query: 'part.STL', unit: 'mm', results: [{ id: idOf('nut.stl'), distance: 0 }] });
});

test('takes a body that claims to be a form or text for the file that it is', async (t) => {
  for (const type of ['application/x-www-form-urlencoded', 'text/plain']) {
    const options = { body: toObj(rod()), headers: { 'content-type': type } };
    t.deepEqual(idsIn(await api('search', { name: 'a.obj', k: 1 }, options)), [idOf('rod.stl')]);
  }
});

test('filters by path, metadata and size', async (t) => {
  t.deepEqual(idsIn(await api('search', { id: angle, match: 'rod.*' })), [idOf('rod.stl')]);
  t.deepEqual(idsIn(await api('search', { id: angle, where: 'material=steel' })), [idOf('nut.stl')]);
  t.deepEqual(idsIn(await api('search', { id: angle, sizeWithin: '1%' })), [turned]);
});

test('a kept upload can be described, searched with, drawn and compared', async (t) => {
  const subject = (await api('uploads', { name: 'mine.stl' }, { body: toStl(nut()) })).json;
  t.like((await api('shape', subject)).json, { id: 'mine.stl', source: { bytes: toStl(nut()).length } });
  t.deepEqual(idsIn(await api('search', { ...subject, k: 1, parts: 8 })), [idOf('nut.stl')]);
  t.is((await api('thumbnail', subject)).headers['content-type'], 'image/png');
  const { json } = await api('compare', { ...subject, with: idOf('nut.stl') });
  t.like(json, { distance: 0, alignment: { match: 'identical' } });
});

test('lists shapes in pages', async (t) => {
  const page = await api('shapes', { offset: 1, limit: 2 });
  t.is(page.json.total, 8);
  t.deepEqual(idsIn(page), [turned, idOf('edited.stl')]);
});

test('gives the mesh of a shape with every digit', async (t) => {
  const mesh = await readMesh((await api('mesh', { id: idOf('far.obj') })).bytes, 'mesh.ply');
  t.is(surfaceArea(mesh), 22);
  t.is(Math.max(...mesh.positions) % 0.25, 0.125);
});

test('gives eight fragments that fill a sphere of radius 1', async (t) => {
  const { bytes } = await api('fragments', { id: idOf('far.obj') });
  const { fragments } = decodeFragments(new Uint8Array(bytes).buffer);
  const areas = fragments.map((positions) =>
    surfaceArea({ positions, indices: Array.from({ length: positions.length / 3 }, (_, i) => i) }),
  );
  t.deepEqual(
    areas.map((area) => area.toFixed(3)),
    Array(8).fill((22 / 8 / 3.5).toFixed(3)),
  );
});

test('a thumbnail is a PNG that the browser may keep', async (t) => {
  const { bytes, headers } = await api('thumbnail', { id: angle });
  t.is(decode(bytes).width, 320);
  const again = await api('thumbnail', { id: angle }, { headers: { 'if-none-match': headers.etag } });
  t.is(again.status, 304);
});

test('a comparison gives the distance that the search did, with or without aligning', async (t) => {
  const [{ id, distance }] = (await api('search', { id: angle, match: 'nut.stl', parts: 5 })).json.results;
  for (const align of [true, false]) {
    const { json } = await api('compare', { id: angle, with: id, parts: 5, align });
    t.is(json.distance, distance);
    t.is(json.pairs.filter(({ kept }) => kept).length, 5);
    t.is('alignment' in json, align);
  }
});

test('a shape whose file is gone or changed is still found and compared, but not drawn', async (t) => {
  for (const id of [idOf('gone.stl'), idOf('edited.stl')]) {
    t.true(idsIn(await api('search', { id: angle })).includes(id));
    t.like((await api('compare', { id: angle, with: id })).json, {
      parts: index.defaults.parts,
      alignment: null,
    });
    for (const route of ['thumbnail', 'mesh']) {
      t.like(await api(route, { id }), { status: 410, json: { error: { code: 'SOURCE_UNAVAILABLE' } } });
    }
  }
});

test('a run of duplicates can be followed and paged, and the next starts afresh', async (t) => {
  const started = await api('duplicates', { wait: 0 });
  t.is(started.status, 202);
  const { run } = started.json;
  const { json } = await api('duplicates', { run });
  t.like(json, { run, total: 1, groups: [{ members: [{ match: 'identical', status: 'current' }] }] });
  t.deepEqual(json.groups[0].ids.toSorted(), [angle, turned]);
  t.like((await api('duplicates', { run, offset: 1 })).json, { total: 1, groups: [] });
  t.not((await api('duplicates')).json.run, run);
});

test('serves no file that is not an indexed shape', async (t) => {
  const unindexed = idOf('../unindexed.stl');
  writeFileSync(unindexed, toStl(box()));
  for (const route of ['mesh', 'thumbnail', 'fragments', 'shape', 'search']) {
    t.is((await api(route, { id: unindexed })).status, 404);
    t.is((await api(route, { upload: unindexed })).status, 410);
  }
});

test('an upload cannot name a local file, by its name or as a side file', async (t) => {
  const side = idOf('../triangle.bin');
  writeFileSync(side, new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]));
  const gltf = JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ uri: 'triangle.bin', byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  });
  const refused = await api('search', { name: idOf('../triangle.gltf') }, { body: gltf });
  t.is(refused.status, 400);
  t.regex(refused.json.error.message, /triangle\.bin/);
  t.regex((await api('search', { name: angle }, { body: '' })).json.error.message, /is empty/);
});

for (const [values, message] of [
  [{ k: 501 }, /^k is "501"; expected .*500/],
  [{ k: 'abc' }, /^k is "abc"; expected number/],
  [{ parts: '' }, /^parts is ""/],
  [{ localWeight: 1e6 }, /^localWeight is 1000000; expected/],
  [{ local_weight: 1 }, /local_weight/],
  [{ sizeWithin: '5' }, /percentage/],
  [{ upload: 'x' }, /exactly one/],
]) {
  test(`refuses ${JSON.stringify(values)} and says why`, async (t) => {
    const { status, json } = await api('search', { id: angle, ...values });
    t.is(status, 400);
    t.regex(json.error.message, message);
  });
}

test('describes its routes in OpenAPI', async (t) => {
  const { paths } = (await call(server, 'openapi.json')).json;
  const { parameters, requestBody } = paths['/api/search'].post;
  t.like(
    parameters.find(({ name }) => name === 'k'),
    { required: false, schema: { maximum: 500 } },
  );
  t.is(requestBody.content['application/octet-stream'].schema.format, 'binary');
  t.deepEqual(Object.keys(paths['/api/thumbnail'].get.responses[200].content), ['image/png']);
});

test('stops answering from an index that was deleted or replaced', async (t) => {
  const { indexPath, build } = await collection({ 'box.stl': box() });
  const own = await serve(t, indexPath);
  t.is((await call(own, 'api/health')).status, 200);
  rmSync(indexPath, { recursive: true });
  t.like(await call(own, 'api/health'), { status: 503, json: { error: { code: 'INDEX_DETACHED' } } });
  await build();
  t.is((await call(own, 'api/shapes')).status, 503);
  t.is((await call(own, '')).status, 200);
});
