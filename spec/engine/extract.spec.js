import test from 'ava';
import { compareSignatures } from '#dist/engine/distance/compare.js';
import { checkExtractable, extractShape } from '#dist/engine/extract.js';
import { createMesh } from '#dist/engine/mesh.js';
import { DEFAULT_PROFILE, getProfile, PROFILE_NAMES } from '#dist/engine/profiles.js';
import { signatureValues } from '#dist/engine/signature.js';
import * as meshes from '../helpers/meshes.js';
import { assertClose, sum } from '../helpers/surfaces.js';

const { box, mirror, randomShape, rotate, round, scale, shuffle, subdivide, translate } = meshes;
const fused = getProfile(DEFAULT_PROFILE);
const distance = (a, b) =>
  compareSignatures(fused, ...[a, b].map((mesh) => extractShape(mesh, fused).signature)).distance;

const SHAPES = {
  cube: box(),
  'square bar': box(1, 1, 4),
  'hexagon nut': meshes.nut(),
  'triangular prism': meshes.prism(3),
  'L-prism': meshes.lPrism(),
  disc: meshes.disc(),
  rod: meshes.rod(200),
  sphere: meshes.sphere(),
  'flat sheet': meshes.sheet(),
  'flat hexagon': meshes.flatPolygon(6),
  'shape with no symmetry': randomShape(1),
};

for (const [name, mesh] of Object.entries(SHAPES)) {
  test(`a moved, mirrored, rescaled, reordered or subdivided ${name} is the same shape`, (t) => {
    const copies = [
      translate(rotate(mesh, 1), [1e6, 0, 0]),
      round(shuffle(mirror(scale(rotate(mesh, 2), 25.4)))),
      round(subdivide(rotate(mesh, 3)), 6),
    ];
    assertClose(
      t,
      copies.map((copy) => distance(mesh, copy)),
      [0, 0, 0],
      0.02,
    );
  });
}

test('a round shape with more facets is all but the same shape', (t) => {
  for (const make of [meshes.disc, meshes.rod, meshes.sphere])
    t.true(distance(make(32), rotate(make(48))) < 0.08);
});

test('different shapes lie far apart', (t) => {
  const shapes = Object.values(SHAPES);
  for (let i = 1; i < shapes.length; i++) t.true(distance(shapes[i - 1], shapes[i]) > 0.5);
});

test('every profile gives blocks whose norm is their weight, and the same bytes after other work', (t) => {
  for (const profile of PROFILE_NAMES.map(getProfile)) {
    const { signature } = extractShape(box(1, 2, 3), profile);
    const { global, fragments } = signatureValues(profile, signature);
    const weightOf = (block) => sum(block.map(({ weight }) => weight));
    assertClose(
      t,
      [global, ...fragments].map(sum),
      [weightOf(profile.global), ...Array(8).fill(weightOf(profile.fragment))],
      0.02,
    );
    extractShape(randomShape(2), profile);
    t.deepEqual(extractShape(box(1, 2, 3), structuredClone(profile)).signature, signature);
  }
});

test("the papers' profiles have the papers' sizes", (t) => {
  const sizes = {
    dbd: 438,
    sil: 300,
    rsh: 136,
    dsr: 472,
    sr: 1024,
    st: 1024,
    sc: 2560,
    'sr+st': 2048,
    density: 4608,
  };
  for (const [name, size] of Object.entries(sizes))
    t.is(sum(getProfile(name).global.map((segment) => segment.size)), size);
});

test('densities join in any order, and an unknown profile lists the known ones', (t) => {
  t.is(getProfile('st+sr'), getProfile('sr+st'));
  t.is(getProfile('sr+st+sc'), getProfile('density'));
  t.throws(() => getProfile('sr+dbd'), {
    code: 'INVALID_ARGUMENT',
    message: /"sr\+dbd"; expected one of fused, dbd/,
  });
});

test("measures are in the mesh's units, whatever its rotation", (t) => {
  const { measures } = extractShape({ ...rotate(box(10, 30, 20)), unit: 'mm' }, fused);
  t.like(measures, { triangles: 12, unit: 'mm' });
  assertClose(t, [measures.area, ...measures.extents], [2200, 30, 20, 10], 1e-4);
  assertClose(t, extractShape(scale(meshes.sphere(64), 5), fused).measures.radius, 5, 0.02);
});

test('the geometry hash follows the triangles and not how vertices are shared', (t) => {
  const hashOf = (mesh) => extractShape(mesh, fused).measures.geometryHash;
  const mesh = box(1, 2, 3);
  const loose = createMesh({
    positions: [...mesh.indices].flatMap((vertex) => meshes.pointsOf(mesh)[vertex]),
  });
  t.is(hashOf(loose), hashOf(mesh));
  t.not(hashOf(box(1, 2, 3 + 1e-12)), hashOf(mesh));
});

test('a profile of another revision, or with a descriptor or parameters that we lack, is refused', (t) => {
  const withSegment = (name, change) => ({
    ...getProfile(name),
    global: [{ ...getProfile(name).global[0], ...change }],
  });
  const withParameter = (name, change) =>
    withSegment(name, { parameters: { ...getProfile(name).global[0].parameters, ...change } });
  const refusals = [
    [{ ...fused, revision: 99 }, /pose has revision 99/],
    [withSegment('dbd', { revision: 99 }), /dbd has revision 99/],
    [withSegment('dbd', { descriptor: 'imported' }), /descriptor is "imported"/],
    [withSegment('dbd', { size: 5 }), /has 5 values/],
    [withParameter('dbd', { side: 100 }), /side is 100/],
    [withParameter('sil', { rays: 250 }), /rays is 250/],
    [withParameter('sr', { bandwidths: [0, 1, 1, 1] }), /bandwidth is 0/],
    [withParameter('sr', { sampling: 'random' }), /sampling is "random"/],
    [withParameter('rsh', { stretch: 'yes' }), /stretch is "yes"/],
  ];
  for (const [profile, message] of refusals)
    t.throws(() => checkExtractable(profile), { code: 'PROFILE_MISMATCH', message });
});
