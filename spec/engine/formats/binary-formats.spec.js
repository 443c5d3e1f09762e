import test from 'ava';
import { toPly, toStl } from '../../helpers/mesh-files.js';
import { lPrism, sphere, translate } from '../../helpers/meshes.js';
import { hasArea, isRefused } from '../../helpers/reading.js';

const edited = (bytes, edit) => Buffer.from(edit(bytes.toString('latin1')), 'latin1');
const STL = toStl(lPrism());
const SAYS_SOLID = edited(STL, (text) => 'solid a\nfacet normal 0 0 1'.padEnd(80) + text.slice(80));

function claiming(triangles) {
  const bytes = Buffer.from(STL);
  bytes.writeUInt32LE(triangles, 80);
  return bytes;
}

for (const [what, bytes] of Object.entries({
  'a blank header': STL,
  'a header that says solid': SAYS_SOLID,
  'a header that says solid, and a line end after the data': edited(SAYS_SOLID, (text) => `${text}\r\n`),
  'padding to a whole block': Buffer.concat([STL], 4096),
  'a note after the data': edited(STL, (text) => text + 'exported '.repeat(20)),
  'a count that was never filled in': claiming(0),
})) {
  test(`binary STL is read with ${what}`, hasArea, 'A.STL', bytes, 26);
}

test(
  'binary STL that is cut short is refused',
  isRefused,
  'a.stl',
  SAYS_SOLID.subarray(0, 600),
  /claims 20 triangles, and it holds 10/,
);
test(
  'binary STL that holds more than it claims is refused',
  isRefused,
  'a.stl',
  claiming(12),
  /claims 12 triangles, and it holds 20/,
);
test(
  'binary STL that was sent as text is refused',
  isRefused,
  'a.stl',
  edited(STL, (text) => `${text.slice(0, 132)}\r\n${text.slice(133)}`),
  /CRLF/,
);

// The first byte of this mesh's data is a line feed.
const PLY = toPly(translate(lPrism(), [1 + 10 * Number.EPSILON, 0, 0]));
const withHeader = (edit) => edited(PLY, (text) => text.replace(/^.*?end_header\n/s, edit));

for (const [what, bytes] of Object.entries({
  'data that begins with a line feed': PLY,
  'big-endian numbers': toPly(lPrism(), 'binary_big_endian'),
  'CRLF in its header': withHeader((header) => header.replaceAll('\n', '\r\n')),
  'CR in its header': withHeader((header) => header.replaceAll('\n', '\r')),
  'a multibyte comment': withHeader((header) =>
    header.replace('element', 'comment cr\xc3\xa9\xc3\xa9\nelement'),
  ),
  'a line end after the data': edited(PLY, (text) => `${text}\n`),
})) {
  test(`binary PLY is read with ${what}`, hasArea, 'a.ply', bytes, 26);
}

test('binary PLY that is cut short is refused', isRefused, 'a.ply', PLY.subarray(0, -1), /truncated/);
test(
  'binary PLY that holds more than it claims is refused',
  isRefused,
  'a.ply',
  withHeader((header) => header.replace('face 20', 'face 19')),
  /more data/,
);

const unfinished = (bytes) => bytes.fill(0, bytes.length - 5000);
test(
  'binary STL that is partly downloaded is refused',
  isRefused,
  'a.stl',
  unfinished(toStl(sphere())),
  /unfinished/,
);
test(
  'binary PLY that is partly downloaded is refused',
  isRefused,
  'a.ply',
  unfinished(toPly(sphere())),
  /more data/,
);
