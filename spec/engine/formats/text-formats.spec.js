import test from 'ava';
import { toObj, toOff, toPly, toTextStl } from '../../helpers/mesh-files.js';
import { lPrism, scale, translate } from '../../helpers/meshes.js';
import { hasArea, isRefused } from '../../helpers/reading.js';

const WRITERS = { obj: toObj, off: toOff, ply: (mesh) => toPly(mesh, 'ascii'), stl: toTextStl };

const SAVED = {
  'as it is': (text) => text,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with blank lines': (text) => text.replaceAll('\n', '\n \n'),
  'with tabs and trailing blanks': (text) => text.replaceAll(' ', ' \t').replaceAll('\n', ' \n  '),
  'with no last line end': (text) => text.trimEnd(),
  'with a byte order mark': (text) => `\ufeff${text}`,
  'in upper case': (text) => text.toUpperCase(),
  'with a DOS end mark': (text) => `${text}\x1a`,
  'with a closing zero': (text) => `${text}\0`,
  'with decimal commas': (text) => text.replaceAll('.', ','),
};

for (const [format, write] of Object.entries(WRITERS)) {
  const name = `part.${format}`;
  const text = write(scale(lPrism(), 0.5)).toString();
  for (const [how, save] of Object.entries(SAVED))
    test(`${format} is read ${how}`, hasArea, name, save(text), 6.5);

  test(
    `${format} keeps its detail far from the origin`,
    hasArea,
    name,
    write(translate(lPrism(), [5e8 + 0.25, -4e8, 3])),
    26,
  );
  test(
    `${format} with a coordinate of nan is refused`,
    isRefused,
    name,
    text.replace('0.5', 'nan'),
    /not a finite number/,
    'INVALID_MESH',
  );
  test(
    `${format} with a word for a number is refused by line`,
    isRefused,
    name,
    text.replace('0.5', '0.5x'),
    /line \d+: found "0.5x"; expected a number/,
  );
  test(
    `${format} that ends in zeros is refused`,
    isRefused,
    name,
    text.slice(0, -70) + '\0'.repeat(70),
    /truncated/,
  );
  test(
    `${format} that is a Git LFS pointer is named so`,
    isRefused,
    name,
    'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n',
    /Git LFS pointer/,
  );
  test(
    `${format} that is a web page is named so`,
    isRefused,
    name,
    '<!DOCTYPE html>\n<html></html>',
    /web page/,
  );
  const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
  test(`${format} in little-endian UTF-16 is named so`, isRefused, name, wide, /UTF-16 text/);
  test(
    `${format} in big-endian UTF-16 is named so`,
    isRefused,
    name,
    Buffer.from(wide).swap16(),
    /UTF-16 text/,
  );
  test(`${format} that is empty is refused`, isRefused, name, '', /empty/);
}

// OBJ states no counts, so a cut between its lines cannot be seen.
for (const format of ['off', 'ply', 'stl']) {
  test(`${format} cut anywhere before its last line is refused`, async (t) => {
    const bytes = WRITERS[format](lPrism());
    for (let end = bytes.lastIndexOf('\n', -2); end > 0; end--) {
      await isRefused(t, `cut.${format}`, bytes.subarray(0, end), /./);
    }
  });
}

// An L of area 6, starting at a corner from which a fan would cover the notch.
const L = ['4 0 0', '4 1 0', '1 1 0', '1 3 0', '0 3 0', '0 0 0'];
const V = L.map((point) => `v ${point}\n`).join('');
const POINTS = `${L.join('\n')}\n`;
const FACE = '6 0 1 2 3 4 5\n';

for (const [what, text] of Object.entries({
  'a concave face': `${V}f 1 2 3 4 5 6`,
  'a concave face in another plane': `${V.replace(/v (.+) 0/g, 'v 7 $1')}f 6 5 4 3 2 1`,
  'texture and normal numbers': `${V}vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4 5 6`,
  'negative numbers': `v 9 9 9\n${V}f -6 -5 -4 -3 -2 -1\nv 8 8 8`,
  'a face before its vertices': `f 1 2 3 4 5 6\n${V}`,
  'continued lines': `${V}l 1 \\\n2\nf 1 2 \\\r\n 3 4\\\n5 6`,
  'a path that ends in a backslash': `# C:\\parts\\\nmtllib C:\\parts\\\n${V}f 1 2 3 4 5 6`,
  'lines, points and a stray vertex': `${V}v nan 0 0\nl 1 2 3\np 7\nf 1 2\nf 1 2 3 4 5 6 # top`,
  'vertex colours': `${V.replaceAll('\n', ' 1 0.5 0\n')}f 1 2 3 4 5 6`,
  'a byte order mark where two files were joined': `# a\n\ufeff${V}f 1 2 3 4 5 6`,
})) {
  test(`OBJ is read with ${what}`, hasArea, 'a.obj', text, 6);
}

test('OBJ with vertex 0 is refused', isRefused, 'a.obj', `${V}f 0 1 2\n`, /line 7: found "0"/);
test(
  'OBJ with a vertex past the last is refused',
  isRefused,
  'a.obj',
  `${V}f 1 2 7\n`,
  /vertex 7.*6 vertices/,
);
test('OBJ with a vertex before the first is refused', isRefused, 'a.obj', `${V}f 1 2 -7\n`, /"-7"/);
test(
  'OBJ with a vertex number that wraps 32 bits is refused',
  isRefused,
  'a.obj',
  `${V}f 1 2 4294967299\n`,
  /4294967299/,
);
test('OBJ cut inside a face is refused', isRefused, 'a.obj', `${V}f 1 2 3\nf 1 2`, /truncated/);
test('OBJ with a lost line break is refused', isRefused, 'a.obj', `v 0 0 0 ${V}f 1 2 3\n`, /found "v"/);
test(
  'OBJ with a gap of zeros is refused',
  isRefused,
  'a.obj',
  `${V}vn 0${'\0'.repeat(512)}\nf 1 2 3\n`,
  /unfinished/,
);
test(
  "OBJ with Visual C's spelling of nan is refused",
  isRefused,
  'a.obj',
  `v 0 0 -1.#IND00\n${V}f 1 2 3\n`,
  /not a finite/,
  'INVALID_MESH',
);
test('OBJ of points alone is refused', isRefused, 'a.obj', V, /only 6 points/);
test(
  'OBJ with a comma that may group thousands is refused',
  isRefused,
  'a.obj',
  `v 1,234 0 0\n${V}f 1 2 3`,
  /decimals or thousands/,
);
test(
  'OBJ with a free-form surface is refused',
  isRefused,
  'a.obj',
  `${V}f 1 2 3\nsurf 0 1 0 1 1 2 3 4`,
  /free-form/,
  'UNSUPPORTED_FORMAT',
);
test('OBJ with no area is refused', isRefused, 'a.obj', `${V}f 1 1 2`, /no area/, 'INVALID_MESH');
test(
  'control characters of a file stay out of the message',
  isRefused,
  'a.obj',
  '\x1b[2Jv\u009b 1\n',
  /found "\?\[2Jv\?"/,
);

for (const [what, text] of Object.entries({
  'a concave face': `OFF\n6 1 0\n${POINTS}${FACE}`,
  'counts joined to the keyword': `OFF6 1 0\n${POINTS}${FACE}`,
  'no keyword and no count of edges': `6 1\n${POINTS}${FACE}`,
  comments: `# made\nOFF # here\n\n6 1 0\n${POINTS.replaceAll('\n', '# corner\n')}${FACE}`,
  colours: `COFF\n6 1 0\n${POINTS.replaceAll('\n', ' 255 0 0 255\n')}${FACE.trim()} 0.5 0.5 0.5`,
  'whole numbers written as decimals': `OFF\n6 1 0\n${POINTS}${FACE.replace(/\d/g, '$&.0e+00')}`,
  'a list of edges': `OFF\n6 1 2\n${POINTS}${FACE}0 1\n1 2\n`,
})) {
  test(`OFF is read with ${what}`, hasArea, 'a.off', text, 6);
}

test(
  'OFF with more faces than it claims is refused',
  isRefused,
  'a.off',
  `OFF\n6 1 9\n${POINTS}${FACE}${FACE}`,
  /after the 1 faces/,
);
test(
  'OFF numbered from 1 is refused',
  isRefused,
  'a.off',
  `OFF\n6 1 0\n${POINTS}3 4 5 6\n`,
  /vertex 6.*out of range/,
);
test(
  'OFF in four dimensions is refused',
  isRefused,
  'a.off',
  '4OFF\n1 0 0\n0 0 0 1\n',
  /4OFF/,
  'UNSUPPORTED_FORMAT',
);
test('binary OFF is refused', isRefused, 'a.off', 'OFF BINARY\n\0\0\0', /binary/, 'UNSUPPORTED_FORMAT');

const STL = toTextStl(lPrism()).toString();

for (const [what, text] of Object.entries({
  'an accented name that holds keywords': STL.replace('part', 'équerre vertex facet #2'),
  'a name padded with zeros': STL.replace('part', '\0'.repeat(80)),
  'normals that are not numbers': STL.replaceAll('normal 0 0 0', 'normal -1.#IND00 nan -nan(ind)'),
  'no normals': STL.replaceAll(' normal 0 0 0', ''),
  'two solids': STL.replace('endfacet', 'endfacet\nendsolid\nsolid b'),
  'a colour line': STL.replace('\n', '\ncolor 1 0 0\n'),
  'split end keywords': STL.replaceAll('end', 'end '),
  'no line breaks': STL.replaceAll('\n', ' '),
})) {
  test(`text STL is read with ${what}`, hasArea, 'a.stl', text, 26);
}

test('text STL with no facets is refused', isRefused, 'a.stl', 'solid x\nendsolid x\n', /no triangles/);
test(
  'text STL with a facet of two corners is refused',
  isRefused,
  'a.stl',
  STL.replace(/vertex.*\n/, ''),
  /expected "vertex"/,
);
test(
  'text STL cut inside a word is called truncated',
  isRefused,
  'a.stl',
  STL.slice(0, STL.lastIndexOf('outer') + 7),
  /truncated/,
);

const ply = (header, data) => `ply\nformat ascii 1.0\n${header}end_header\n${data}`;
const VERTEX = 'element vertex 6\nproperty float x\nproperty float y\nproperty float z\n';
const FACES = 'element face 1\nproperty list uchar int vertex_indices\n';

for (const [what, text] of Object.entries({
  'a concave face': ply(VERTEX + FACES, POINTS + FACE),
  'faces before vertices': ply(FACES + VERTEX, FACE + POINTS),
  'other properties and elements': ply(
    `${VERTEX.replace('\n', '\nproperty uchar red\n')}element edge 1\nproperty int a\n${FACES.replace('\n', '\nproperty list uchar float uv\n')}`,
    `${POINTS.replace(/.+/g, '9 $&')}1\n2 0.5 0.5 ${FACE}`,
  ),
  'a comment that names end_header': ply(
    `comment end_header\nMade by hand\n${VERTEX}${FACES}`,
    POINTS + FACE,
  ),
  'triangle strips': ply(
    `${VERTEX}element tristrips 1\nproperty list int int vertex_indices\n`,
    `${POINTS}9 1 0 2 5 -1 3 2 4 5\n`,
  ),
})) {
  test(`text PLY is read with ${what}`, hasArea, 'a.ply', text, 6);
}

test('PLY of points alone is refused', isRefused, 'a.ply', ply(VERTEX, POINTS), /only 6 points/);
test(
  'PLY without z is refused',
  isRefused,
  'a.ply',
  ply(VERTEX.replace(' z', ' w') + FACES, POINTS + FACE),
  /x, y and z/,
);
test(
  'PLY with more faces than it claims is refused',
  isRefused,
  'a.ply',
  ply(VERTEX + FACES, POINTS + FACE + FACE),
  /more data/,
);
test(
  'PLY with a negative vertex is refused',
  isRefused,
  'a.ply',
  ply(VERTEX + FACES, `${POINTS}3 0 1 -2\n`),
  /is -2/,
);
test(
  'PLY with a no-break space after a keyword is refused',
  isRefused,
  'a.ply',
  ply(`${VERTEX}property\u00a0int a\n${FACES}`, POINTS + FACE),
  /plain space/,
);
