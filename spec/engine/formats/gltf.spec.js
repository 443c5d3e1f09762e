import { WebIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import test from 'ava';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { readMesh } from '#dist/engine/formats/index.js';
import { gltfOf, packGlb, packGltf } from '../../helpers/gltf-files.js';
import { lPrism, pointsOf, sheet } from '../../helpers/meshes.js';
import { hasArea, isRefused } from '../../helpers/reading.js';

/** Square millimetres in a square metre. */
const M2 = 1e6;
const glb = (json, arrays, mesh = lPrism()) => packGlb(gltfOf(mesh, json, arrays));
const primitives = (...list) => ({
  meshes: [{ primitives: list.map((one) => ({ attributes: { POSITION: 0 }, indices: 1, ...one })) }],
});
const square = (indices) => ({ positions: sheet(1, 1).positions, indices });

function glbWith(edit, arrays) {
  const file = gltfOf(lPrism(), {}, arrays);
  edit(file.json);
  return packGlb(file);
}

test('GLB is converted from metres', hasArea, 'a.glb', glb(), 26 * M2);
test('glTF is read with an embedded buffer', hasArea, 'a.gltf', packGltf(gltfOf(lPrism())), 26 * M2);
test(
  'a file without scenes gives its root nodes',
  hasArea,
  'a.glb',
  glb({ scenes: [], nodes: [{ children: [1] }, { mesh: 0 }] }),
  26 * M2,
);
test('a file without nodes gives its meshes', hasArea, 'a.glb', glb({ scenes: [], nodes: [] }), 26 * M2);
test(
  'only the default scene is read',
  hasArea,
  'a.glb',
  glb({
    scene: 1,
    scenes: [{ nodes: [0] }, { nodes: [1] }],
    nodes: [{ mesh: 0 }, { mesh: 0, scale: [2, 2, 2] }],
  }),
  104 * M2,
);
test(
  'a mesh counts once for each node',
  hasArea,
  'a.glb',
  glb({ nodes: [{ mesh: 0, children: [1] }, { mesh: 0 }] }),
  52 * M2,
);
test(
  'a strip is read',
  hasArea,
  'a.glb',
  glb(primitives({ mode: 5 }), [], { ...lPrism(), indices: [1, 2, 0, 3] }),
  3.5 * M2,
);
test(
  'a fan is read',
  hasArea,
  'a.glb',
  glb(primitives({ mode: 6 }), [], { ...lPrism(), indices: [0, 1, 2, 3, 4, 5] }),
  6 * M2,
);
test(
  'lines and points are left out',
  hasArea,
  'a.glb',
  glb(primitives({}, { mode: 1 }, { mode: 0 })),
  26 * M2,
);
test('a primitive may use few of its points', hasArea, 'a.glb', glb({}, [], square([3, 1, 2])), 0.5 * M2);
test(
  'a primitive may have no indices',
  hasArea,
  'a.glb',
  glb(primitives({ mode: 6, indices: undefined }), [], sheet()),
  2 * M2,
);
test(
  'missing textures and required materials do not matter',
  hasArea,
  'a.glb',
  glb({ images: [{ uri: 'gone.png' }], materials: [7], extensionsRequired: ['KHR_texture_basisu'] }),
  26 * M2,
);

test('nested transforms apply from the inside out, shear included', async (t) => {
  const shear = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
  const nodes = [
    { matrix: shear, children: [1] },
    { mesh: 0, translation: [1, 0, 0], rotation: [0, 0, 0.707, 0.707], scale: [2, 1, 1] },
  ];
  const mesh = await readMesh(glb({ nodes }, [], sheet(1, 1)), 'a.glb');
  t.deepEqual(
    pointsOf(mesh).map((point) => point.map(Math.round).join()),
    ['1000,0,5000', '3000,2000,5000', '2000,2000,5000', '0,0,5000'],
  );
  t.is(mesh.unit, 'mm');
});

const instanced = {
  nodes: [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { SCALE: 2 } } } }],
};
test(
  'GPU instances are expanded',
  hasArea,
  'a.glb',
  glb(instanced, [['VEC3', Float32Array.of(1, 1, 1, 2, 2, 2)]]),
  130 * M2,
);

test(
  'default morph weights apply',
  hasArea,
  'a.glb',
  glbWith(({ meshes: [mesh] }) => {
    mesh.primitives[0].targets = [{ POSITION: 0 }];
    mesh.weights = [1];
  }),
  104 * M2,
);

test(
  'a skinned mesh follows its joints and not its node',
  hasArea,
  'a.glb',
  glbWith(
    (json) => {
      Object.assign(json.meshes[0].primitives[0].attributes, { JOINTS_0: 2, WEIGHTS_0: 3 });
      json.nodes = [{ mesh: 0, skin: 0, scale: [9, 9, 9] }, { scale: [4, 4, 4], children: [2] }, {}];
      json.skins = [{ joints: [2], inverseBindMatrices: 4 }];
    },
    [
      ['VEC4', new Uint8Array(48)],
      ['VEC4', new Float32Array(48).fill(0.25)],
      ['MAT4', Float32Array.of(0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1)],
    ],
  ),
  104 * M2,
);

test(
  'quantized positions are scaled back',
  hasArea,
  'a.glb',
  glbWith(
    (json) => {
      json.meshes[0].primitives[0].attributes.POSITION = 2;
      json.accessors[2].normalized = true;
    },
    [['VEC3', Uint8Array.from(lPrism().positions, (value) => 51 * value)]],
  ),
  (26 / 25) * M2,
);

test(
  'a sparse accessor is filled in',
  hasArea,
  'a.glb',
  glbWith(
    ({ accessors: [positions] }) => {
      delete positions.bufferView;
      positions.sparse = {
        count: 12,
        indices: { bufferView: 2, componentType: 5121 },
        values: { bufferView: 0 },
      };
    },
    [['SCALAR', new Uint8Array(12).map((_, i) => i)]],
  ),
  26 * M2,
);

for (const extension of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
  test(`${extension.EXTENSION_NAME} is decoded`, async (t) => {
    await MeshoptEncoder.ready;
    const io = new WebIO().registerExtensions([extension]).registerDependencies({
      'draco3d.encoder': await draco.createEncoderModule(),
      'meshopt.encoder': MeshoptEncoder,
    });
    const document = await io.readBinary(new Uint8Array(glb()));
    document.createExtension(extension).setRequired(true);
    const bytes = Buffer.from(await io.writeBinary(document));
    await hasArea(t, 'a.glb', bytes, 26 * M2, 1e-3);
    const data = 28 + bytes.readUInt32LE(12);
    await isRefused(t, 'a.glb', Buffer.from(bytes).fill(255, data), /geometry type|Malformed/);
    await hasArea(t, 'a.glb', bytes, 26 * M2, 1e-3);
  });
}

test('GLB that is cut short is refused', isRefused, 'a.glb', glb().subarray(0, -4), /truncated/);
test(
  'glTF that is cut short is refused',
  isRefused,
  'a.gltf',
  packGltf(gltfOf(lPrism())).subarray(0, -4),
  /truncated/,
);
test(
  'a buffer that is cut short is refused',
  isRefused,
  'a.gltf',
  packGltf(gltfOf(lPrism()), 'data:;base64,AAAA'),
  /buffer 0 is truncated/,
);
test(
  'an accessor that overruns its view is refused',
  isRefused,
  'a.glb',
  glbWith((json) => json.accessors[0].count++),
  /accessor 0 claims 13/,
);
test(
  'a vertex past its own primitive is refused',
  isRefused,
  'a.glb',
  glb(primitives({}, {}), [], square([0, 1, 2, 0, 2, 4])),
  /vertex 4/,
);
test(
  'a node that contains itself is refused',
  isRefused,
  'a.glb',
  glb({ nodes: [{ mesh: 0, children: [0] }] }),
  /contains itself/,
);
test('a missing mesh is refused', isRefused, 'a.glb', glb({ nodes: [{ mesh: 3 }] }), /mesh 3/);
test(
  'a malformed transform is refused by its place',
  isRefused,
  'a.glb',
  glb({ nodes: [{ mesh: 0, scale: [1] }] }),
  /nodes\.0\.scale/,
);
test('a scene of lines is refused', isRefused, 'a.glb', glb(primitives({ mode: 1 })), /no triangles/);
test(
  'glTF 1 is refused',
  isRefused,
  'a.gltf',
  '{"asset":{"version":"1.0"},"nodes":{}}',
  /"1.0"/,
  'UNSUPPORTED_FORMAT',
);
test(
  'an unknown required extension is refused',
  isRefused,
  'a.glb',
  glb({ extensionsRequired: ['ACME_voxels'] }),
  /ACME_voxels/,
  'UNSUPPORTED_FORMAT',
);
