import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { LIMITS } from '#dist/engine/formats/index.js';
import { assemblyObject, meshObject, modelXml, pack3mf, to3mf } from '../../helpers/3mf-files.js';
import { toStep } from '../../helpers/cad-files.js';
import { gltfOf, packGlb } from '../../helpers/gltf-files.js';
import { toPly, toStl } from '../../helpers/mesh-files.js';
import { box, sphere } from '../../helpers/meshes.js';
import { hasArea } from '../../helpers/reading.js';
import { scratch } from '../../helpers/scratch.js';

const levels = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** A scene in which each node holds the next one `copies` times. */
const nested = (mesh, depth, copies) =>
  packGlb(
    gltfOf(mesh, {
      nodes: [...levels(depth - 1, (i) => ({ children: Array(copies).fill(i + 1) })), { mesh: 0 }],
    }),
  );

function withWord(bytes, at, value) {
  bytes.writeUInt32LE(value, at(bytes));
  return bytes;
}

const unpackingTo = (bytes, size) => withWord(bytes, () => bytes.lastIndexOf('PK\x01\x02') + 24, size);
const zeroFilled = {
  accessors: [{ type: 'VEC3', componentType: 5126, count: 2e9 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
};
const doubling = levels(40, (i) => assemblyObject(i + 2, Array(2).fill(`objectid="${i + 1}"`))).join('');
const usages = levels(80, (i) => `NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#${i >> 1},#${(i >> 1) + 1},$)`);

const FILES = {
  'count.stl': [withWord(toStl(box()), () => 80, 4e9), /claims 4000000000 triangles/],
  'count.off': ['OFF\n40000000 40000000 0\n0 0 0\n', /claims 40000000 vertices/],
  'count.ply': [
    toPly(box(), 'ascii').toString().replace('vertex 8', 'vertex 100000000'),
    /claims 100000000 vertex/,
  ],
  'polygon.obj': [`v 0 0 0\nf${' 1'.repeat(LIMITS.polygonCorners + 1)}\n`, /corners in one polygon/],
  'zeros.glb': [packGlb(gltfOf(box(), zeroFilled)), /bytes when unpacked/],
  'deep.glb': [nested(box(), LIMITS.nesting + 1, 1), /levels of nesting/],
  'objects.glb': [nested(box(), 40, 2), /placed objects/],
  'triangles.glb': [nested(sphere(), 3, 400), /triangles; the limit/],
  'objects.3mf': [
    pack3mf(modelXml(meshObject(1, box()) + doubling, '<item objectid="41"/>')),
    /placed objects/,
  ],
  'large.3mf': [unpackingTo(to3mf(box()), 3e9), /bytes when unpacked/],
  'lying.3mf': [unpackingTo(pack3mf(' '.repeat(2e7)), 1000), /too many bytes/],
  'objects.stp': [toStep(box(), { more: usages }), /placed objects/],
};

test('files that claim or expand to too much are refused in little memory', (t) => {
  const folder = scratch();
  const names = Object.keys(FILES);
  for (const name of names) writeFileSync(join(folder, name), FILES[name][0]);
  const script = `
    import { loadMesh } from '#dist/engine/formats/index.js';
    for (const path of process.argv.slice(1)) await loadMesh(path).catch((error) => console.log(error.message));`;
  // The caps are on data, in kB, and on processor time, in seconds.
  const capped = [
    '-c',
    'ulimit -d 400000; ulimit -t 20; exec "$@"',
    'sh',
    process.execPath,
    '--input-type=module',
    '-e',
    script,
  ];
  const messages = execFileSync('sh', [...capped, ...names.map((name) => join(folder, name))], {
    encoding: 'utf8',
  }).split('\n');
  names.forEach((name, i) => t.regex(messages[i], FILES[name][1], name));
});

test('a scene nested to the limit is read', hasArea, 'a.glb', nested(box(), LIMITS.nesting, 1), 6e6);
