import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { attachMetadata } from 'octomatch';
import { indexOfEntries } from '../../helpers/entries.js';
import { scratch } from '../../helpers/scratch.js';

const IDS = ['/m/lids/Lid.stl', '/m/boxes/café.stl', '/m/a/twin.stl', '/m/b/twin.stl'];
const CLEAN = 'file,part,mass,maker\nLid.stl,007,1.5,"Müller, Söhne"\ncafé.stl,P-2,1234.25,\n';
const EXPECTED = [
  { part: '007', mass: '1.5', maker: 'Müller, Söhne' },
  { part: 'P-2', mass: '1234.25' },
];

async function setUp(t) {
  const index = await indexOfEntries(
    t,
    IDS.map((id) => ({ id })),
  );
  const path = join(scratch(), 'parts.csv');
  const attach = (content, options) => (writeFileSync(path, content), attachMetadata(index, path, options));
  return { index, attach, stored: () => IDS.slice(0, 2).map((id) => index.get(id).metadata) };
}

test('a sheet gives the same metadata however it was saved', async (t) => {
  const { index, attach, stored } = await setUp(t);
  const saved = [
    [CLEAN],
    [`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'sep=;\nParts list;;;\n;;;\nfile;part;mass;maker\nLid.stl;007;1,5;Müller, Söhne\n\ncafé.stl;P-2;1.234,25;\n;;;',
    ],
    [
      Buffer.from(
        '\uFEFFfile\tpart\tmass\tmaker\r\nLid.stl\t007\t1.5\tMüller, Söhne\r\ncafé.stl\tP-2\t1,234.25',
        'utf16le',
      ),
    ],
    ['part, Drawing ,mass,maker\r007, lid ,1.5, "Müller, Söhne"\rP-2,boxes\\CAFE\u0301.STL,1234.25'],
    [Buffer.from(CLEAN, 'latin1'), { encoding: 'windows-1252' }],
  ];
  for (const [content, options] of saved) {
    for (const id of IDS) await index.setMetadata(id, null);
    t.like(await attach(content, options), { updated: 2, skipped: [] });
    t.deepEqual(stored(), EXPECTED);
  }
});

test('rows that name no shape or several, or that contradict, are reported and the rest are kept', async (t) => {
  const { attach, stored } = await setUp(t);
  const { skipped } = await attach(
    `${CLEAN}gone.stl,1\ntwin.stl,2\nLid.stl,008\na/twin.stl,1,2,Smith, Jones\n`,
  );
  t.deepEqual(
    skipped.map(({ line }) => line),
    [4, 5, 6, 7],
  );
  [/no shape/, /fits 2 shapes/, /another "part"/, /5 cells/].forEach((reason, i) =>
    t.regex(skipped[i].reason, reason),
  );
  t.deepEqual(stored(), EXPECTED);
});

test('a second sheet adds to the first, unless it replaces it', async (t) => {
  const { attach, stored } = await setUp(t);
  await attach(CLEAN);
  await attach('replaces,file,Mass,part\nLid.stl,café.stl,2,');
  t.deepEqual(stored(), [EXPECTED[0], { part: 'P-2', Mass: '2', replaces: 'Lid.stl' }]);
  await attach('old,new\ncafé.stl,Lid.stl', { idColumn: 'new', replace: true });
  t.deepEqual(stored()[0], { old: 'café.stl' });
});

test('a file that cannot be understood is refused by cause, and changes nothing', async (t) => {
  const { attach, stored } = await setUp(t);
  const cases = [
    [Buffer.from(CLEAN, 'latin1'), /line 2 is not UTF-8/],
    ['Lid.stl,steel\ncafé.stl,brass', /expected a header/],
    ['file,a,A\nLid.stl,1,2', /"A" twice/],
    ['file,a\ngone.stl,1', /no column names a shape/],
    ['file,a\nLid.stl,"open\ncafé.stl,1', /Quote Not Closed/],
    ['PK\x03\x04', /workbook/],
    ['', /no table/],
  ];
  for (const [content, message] of cases)
    await t.throwsAsync(attach(content), { code: 'INVALID_FILE', message });
  t.deepEqual(stored(), [undefined, undefined]);
});
