import test from 'ava';
import { igesRectangle, toStep } from '../../helpers/cad-files.js';
import { lPrism } from '../../helpers/meshes.js';
import { hasArea, isRefused } from '../../helpers/reading.js';

const STEP = toStep(lPrism()).toString();
const withEntities = (...more) => toStep(lPrism(), { more });
const usage = (assembly, component) =>
  `NEXT_ASSEMBLY_USAGE_OCCURRENCE('1','it''s','',#${assembly},#${component},$)`;

test('STEP is read', hasArea, 'a.step', STEP, 26);
test('STEP is converted from metres', hasArea, 'a.stp', toStep(lPrism(), { prefix: '$' }), 26e6);
test(
  'STEP is read with a byte order mark and CRLF',
  hasArea,
  'a.stp',
  `\ufeff${STEP.replaceAll('\n', '\r\n')}`,
  26,
);
test('STEP may name a drawing', hasArea, 'a.stp', withEntities("DOCUMENT_FILE('a.pdf','','',$,'',$)"), 26);
test('STEP that is cut short is refused', isRefused, 'a.stp', STEP.slice(0, 2000), /truncated/);
test(
  'STEP that lost an entity is refused',
  isRefused,
  'a.stp',
  STEP.replace(/.*POLY_LOOP.*\n/, ''),
  /damaged|could not/,
);
test(
  'STEP that lost a point is refused',
  isRefused,
  'a.stp',
  STEP.replace(/#3=.*\n/, ''),
  /damaged|could not/,
);
test(
  'STEP with a damaged coordinate is refused',
  isRefused,
  'a.stp',
  STEP.replace('(4.,1.,0.)', '(4.,x,0.)'),
  /damaged|could not/,
);
test(
  'STEP that lost a whole face is refused',
  isRefused,
  'a.stp',
  STEP.replace(/.*FACE_SURFACE.*\n/, ''),
  /uses entity #\d+, and lacks it/,
);
test(
  'STEP may have a loose end in a style',
  hasArea,
  'a.stp',
  withEntities("STYLED_ITEM('',(#9999),#1)"),
  26,
);
test('text that is not STEP is refused', isRefused, 'a.stp', 'solid a\n', /expected "ISO-10303-21"/);
test(
  'a STEP assembly that contains itself is refused',
  isRefused,
  'a.stp',
  withEntities(usage(1, 2), usage(2, 1)),
  /contains itself/,
);
test(
  'a STEP assembly that refers to other files is refused by that name',
  isRefused,
  'a.stp',
  withEntities(usage(1, 2), "DOCUMENT_FILE('wheel.stp','','',$,'',$)"),
  /assembly refers to other files.*"wheel.stp"/,
  'UNSUPPORTED_FORMAT',
);

const IGES = igesRectangle(3, 2).toString();

test('IGES is read', hasArea, 'a.iges', IGES, 6);
test('IGES is converted from inches', hasArea, 'a.igs', igesRectangle(3, 2, '1,4HINCH'), 6 * 25.4 ** 2);
test('IGES is read without line breaks', hasArea, 'a.igs', IGES.replaceAll('\n', ''), 6);
test('IGES is read with an accent that takes one column', hasArea, 'a.igs', IGES.replace('1Ha', '1Hé'), 6);
test(
  'IGES is read with an accent that takes two',
  hasArea,
  'a.igs',
  IGES.replace('1Ha,1Ha,1Ha', '2Hé,,3Haaa'),
  6,
);
test('IGES that is cut short is refused', isRefused, 'a.igs', IGES.slice(0, -100), /truncated/);
test(
  'IGES that lost a record is refused',
  isRefused,
  'a.igs',
  IGES.replace(/.*P {6}3\n/, ''),
  /claims 8 records, and holds 7/,
);
test(
  'an IGES assembly that refers to other files is refused',
  isRefused,
  'a.igs',
  IGES.replaceAll('     128', '     416'),
  /other files/,
  'UNSUPPORTED_FORMAT',
);
test(
  'IGES whose directory does not match its data is refused',
  isRefused,
  'a.igs',
  IGES.replace('128,', '126,'),
  /record 1 does not match/,
);
test(
  'IGES with letters among its coordinates is refused',
  isRefused,
  'a.igs',
  IGES.replace('3.,2.', 'x.,2.'),
  /record 3 has letters/,
);
test(
  'STEP with a broken entity is refused',
  isRefused,
  'a.stp',
  STEP.replace('.METRE.));', ''),
  /incomplete/,
);
