import test from 'ava';
import { readMesh } from '#dist/engine/formats/index.js';
import {
  assemblyObject,
  meshObject,
  modelXml,
  pack3mf,
  relationshipsXml,
  to3mf,
} from '../../helpers/3mf-files.js';
import { box, lPrism, merge, pointsOf, sheet } from '../../helpers/meshes.js';
import { hasArea, isRefused } from '../../helpers/reading.js';

const OBJECT = meshObject(1, lPrism());
const MODEL = modelXml(OBJECT);
const changed = (from, to) => pack3mf(MODEL.replace(from, to));
const SECOND = '<item objectid="2"/>';

for (const [unit, size] of Object.entries({
  micron: 0.001,
  millimeter: 1,
  centimeter: 10,
  inch: 25.4,
  foot: 304.8,
  meter: 1000,
})) {
  test(`3MF is converted from the ${unit}`, hasArea, 'a.3mf', changed('millimeter', unit), 26 * size * size);
}

test('a component is transformed before its item', async (t) => {
  const turned = assemblyObject(2, ['objectid="1" transform="0 1 0 -1 0 0 0 0 1 1 0 0"']);
  const item = '<item objectid="2" transform="2 0 0 0 1 0 0 0 1 0 0 5"/>';
  const mesh = await readMesh(pack3mf(modelXml(meshObject(1, sheet(1, 1)) + turned, item)), 'a.3mf');
  t.deepEqual(pointsOf(mesh).map(String), ['2,0,5', '2,1,5', '0,1,5', '0,0,5']);
});

const inParts = (attributes) =>
  pack3mf(
    modelXml(assemblyObject(2, Array(2).fill('objectid="1" p:path="/3D/Objects/pièce.model"')), SECOND),
    {
      '3D/_rels/3dmodel.model.rels': relationshipsXml('/3D/Objects/pièce.model'),
      '3D/Objects/pièce.model': modelXml(OBJECT, '', attributes),
    },
  );

test('components are read from other parts', hasArea, 'a.3mf', inParts(), 52);
test(
  'parts in different units are refused',
  isRefused,
  'a.3mf',
  inParts('unit="inch"'),
  /different units/,
  'UNSUPPORTED_FORMAT',
);

const THUMBNAIL =
  '<Relationship Target="/gone.png" Id="r" Type="http://schemas.openxmlformats.org/package/2006/relationships/metadata/thumbnail"/>';
const volume = (first, last, type) =>
  `<volume firstid="${first}" lastid="${last}"><metadata type="volume" key="volume_type" value="${type}"/></volume>`;

for (const [what, bytes] of Object.entries({
  'an object that is not on the plate': pack3mf(modelXml(OBJECT + meshObject(2, box()))),
  'a support': pack3mf(modelXml(OBJECT + meshObject(2, box(), 'support'), `<item objectid="1"/>${SECOND}`)),
  'a modifier of PrusaSlicer': pack3mf(modelXml(meshObject(1, merge(box(), lPrism()))), {
    'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 11, 'ParameterModifier')}${volume(12, 31, 'ModelPart')}</object></config>`,
  }),
  'a collapsed triangle': changed('<triangles>', '<triangles><triangle v1="1" v2="2" v3="1"/>'),
  'an undeclared prefix': changed('<item ', '<item slicer:printable="1" '),
  'HTML in its description': changed(
    '<resources>',
    '<metadata name="Description">a&nbsp;b</metadata><resources>',
  ),
  'a missing thumbnail': pack3mf(MODEL, { '_rels/.rels': relationshipsXml('/3D/3dmodel.model', THUMBNAIL) }),
  'a relative target': pack3mf(MODEL, { '_rels/.rels': relationshipsXml('3D/3dmodel.model') }),
})) {
  test(`3MF gives the same shape with ${what}`, hasArea, 'a.3mf', bytes, 26);
}

test('3MF that is cut short is refused', isRefused, 'a.3mf', to3mf(lPrism()).subarray(0, -30), /truncated/);
test(
  '3MF whose model is cut short is refused',
  isRefused,
  'a.3mf',
  changed('</build></model>', ''),
  /truncated/,
);
test(
  '3MF without its model is refused',
  isRefused,
  'a.3mf',
  pack3mf(MODEL, { '_rels/.rels': relationshipsXml('/gone.model') }),
  /lacks the part "gone.model"/,
);
test(
  '3MF with a vertex out of range is refused',
  isRefused,
  'a.3mf',
  changed('v1="1"', 'v1="99"'),
  /not valid 3MF.*index/,
);
test(
  '3MF with an unknown required extension is refused',
  isRefused,
  'a.3mf',
  changed('unit=', 'xmlns:q="urn:q" requiredextensions="q" unit='),
  /extension/,
  'UNSUPPORTED_FORMAT',
);

test('3MF with a wrong checksum is refused', async (t) => {
  const bytes = to3mf(lPrism());
  bytes[bytes.lastIndexOf('PK\x01\x02') + 16] ^= 1;
  await isRefused(t, 'a.3mf', bytes, /checksum/);
});

const LATTICE = `<b:beamlattice xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" radius="1" minlength="0.1">
<b:beams><b:beam v1="0" v2="1"/></b:beams></b:beamlattice></mesh>`;
test(
  'a beam lattice is refused',
  isRefused,
  'a.3mf',
  changed('</mesh>', LATTICE),
  /beam lattice/,
  'UNSUPPORTED_FORMAT',
);
