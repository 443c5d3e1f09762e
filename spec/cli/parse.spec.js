import test from 'ava';
import { flag, repeated, text } from '#dist/cli/option.js';
import { parseArguments } from '#dist/cli/parse.js';
import { CSV, K, MATCHING, UNIT } from '#dist/cli/shared-options.js';

const command = {
  usage: 'find <index> [files..]',
  options: { ...K, ...MATCHING, ...UNIT, ...CSV, exact: flag(''), id: text(''), exclude: repeated(text('')) },
};
const parse = (line) => parseArguments(command, line.split(' '));

test('flags are converted and camel-cased, and those not given are absent or defaulted', (t) => {
  t.deepEqual(parse('x --local-weight=0.5 --parts 0 --exact'), {
    ...{ index: 'x', files: [], k: 10, parts: 0, localWeight: 0.5 },
    ...{ exact: true, csv: false, json: false, help: false },
  });
  t.is(parse('x -k5').k, 5);
});

test('names that look like numbers, booleans or flags stay as they were typed', (t) => {
  t.like(parse('12.10 --exact true --id 1.50 0x10 - 1e3 -- --json help'), {
    index: '12.10',
    id: '1.50',
    files: ['true', '0x10', '-', '1e3', '--json', 'help'],
    json: false,
  });
});

test('a repeatable flag takes one value each time', (t) => {
  t.like(parse('x --exclude a b.stl --exclude c'), { exclude: ['a', 'c'], files: ['b.stl'] });
  t.deepEqual(parse('x --exclude a').exclude, ['a']);
});

for (const [line, message] of [
  ['x -k abc', '-k is "abc"; expected a whole number of at least 1'],
  ['x -k 2.5', '-k is 2.5; expected a whole number of at least 1'],
  ['x -k 0x10', /"0x10"/],
  ['x -k 1 -k 1', '-k is given 2 times; expected once'],
  ['x --parts 1 --parts 2', '--parts is given 2 times; expected once'],
  ['x -k', /^Not enough arguments following: k/],
  ['x --parts=', /parts/],
  ['x --local-weight -1', '--local-weight is -1; expected a number from 0 to 1000'],
  ['x --local-weight 0,5', /"0,5"/],
  ['x --units yards', /^--units is "yards"; expected one of mm, /],
  ['x --exakt', /exakt; see octomatch find --help$/],
  ['x --csv --json', /csv and json/],
  ['--exact', '<index> is missing; expected octomatch find <index> [files..]'],
  [' a.stl', /^<index> is empty/],
]) {
  test(`"${line}" is refused as wrong usage`, (t) => {
    t.throws(() => parse(line), { code: 'INVALID_ARGUMENT', message });
  });
}

test('an argument too many is refused', (t) => {
  t.throws(() => parseArguments({ usage: 'info <index>' }, ['a', 'b']), {
    message: /^"b" is one argument too/,
  });
});
