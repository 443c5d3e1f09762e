import test from 'ava';
import { parse } from 'csv-parse/sync';
import { printCsv } from '#dist/cli/output/csv.js';
import { counted, formatBytes, formatDuration, formatNumber, formatSize } from '#dist/cli/output/format.js';
import { print, printJson } from '#dist/cli/output/print.js';
import { showProgress } from '#dist/cli/output/progress.js';
import { printTable } from '#dist/cli/output/table.js';

async function captured(action, stream = process.stdout) {
  const { write } = stream;
  let text = '';
  stream.write = (chunk) => (text += chunk);
  try {
    await action();
  } finally {
    stream.write = write;
  }
  return text;
}

const HOSTILE = 'a\x1b[2J\r\n\x7f\x9b\u202e\u2066\u2028z';

test.serial('no control character reaches the terminal in any kind of output', async (t) => {
  for (const show of [print, printJson, (name) => printTable([[name]]), (name) => printCsv([[name]])]) {
    t.regex(await captured(() => show(HOSTILE)), /^"?a[ -~]+z"?\n$/);
  }
});

test.serial('JSON keeps the value of what it escapes', async (t) => {
  t.deepEqual(JSON.parse(await captured(() => printJson({ id: HOSTILE }))), { id: HOSTILE });
});

test.serial('columns line up around wide and combining characters', async (t) => {
  const rows = [
    ['歯車', 1],
    ['e\u0301', 22],
    ['🔩', undefined],
  ];
  t.is(
    await captured(() => printTable(rows, { header: ['id', 'count'], align: 'lr' })),
    'id    count\n歯車      1\ne\u0301        22\n🔩\n',
  );
});

test.serial('CSV keeps formulas as text and numbers as numbers', async (t) => {
  const text = await captured(() => printCsv([['=1+1', '-2', -2, 'a,"b"', null, true, 'a;=b']]));
  t.deepEqual(parse(text), [["'=1+1", "'-2", '-2', 'a,"b"', '', 'true', 'a;=b']]);
  t.true(text.endsWith('"a;=b"\n'));
});

test.serial('progress in a log is one plain line every five seconds', async (t) => {
  let done = 0;
  performance.now = () => 10 * done;
  t.teardown(() => delete performance.now);
  const text = await captured(() => {
    for (; done < 1200; done++) showProgress({ stage: 'extracting', done, total: 1200 });
  }, process.stderr);
  t.is(text, 'extracting 500 of 1,200, about 7 s left\nextracting 1,000 of 1,200, about 2 s left\n');
});

test('numbers are rounded for people', (t) => {
  t.deepEqual(
    [0.0123456, 12.5, 999.99, 1234567.8].map((x) => formatNumber(x)),
    ['0.01235', '12.5', '1,000', '1,234,568'],
  );
  t.deepEqual([0, 999, 999_600, 12_345_678].map(formatBytes), ['0 B', '999 B', '1 MB', '12.3 MB']);
  t.deepEqual([0.42, 3140, 125_000, 4_800_000].map(formatDuration), [
    '0.42 ms',
    '3.1 s',
    '2 min 5 s',
    '1 h 20 min',
  ]);
  t.is(formatSize([40, 20.04, 5.5], 'mm'), '40 x 20 x 5.5 mm');
  t.deepEqual([counted(1, 'shape'), counted(1200, 'copy', 'copies')], ['1 shape', '1,200 copies']);
});
