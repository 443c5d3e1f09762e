import test from 'ava';
import { parseClassFile } from '#dist/engine/evaluation/class-file.js';

const text = 'PSB 1\n3 5\n\nanimal 0 0\n\ndog animal 3\n12\n7\n30\n\ncat animal 2\n4\n5\n';
const classes = [
  { name: 'dog', ids: ['12', '7', '30'] },
  { name: 'cat', ids: ['4', '5'] },
];

test('classes and their models come in the order of the file', (t) => {
  t.deepEqual(parseClassFile(Buffer.from(text)), classes);
});

for (const [form, variant] of Object.entries({
  'Windows line ends': text.replaceAll('\n', '\r\n'),
  'old Mac line ends': text.replaceAll('\n', '\r'),
  'tabs and trailing spaces': text.replaceAll(' ', '\t').replaceAll('\n', ' \n'),
  'no blank lines and no last line end': text.replaceAll('\n\n', '\n').trim(),
  'a byte order mark': `\ufeff${text}`,
  comments: `# my classes\n${text.replace('12', '12 # a beagle')}`,
  'ids on one line, with leading zeros': text.replace('12\n7\n30', '012 007 030'),
})) {
  test(`a file with ${form} reads the same`, (t) =>
    t.deepEqual(parseClassFile(Buffer.from(variant)), classes));
}

for (const [fault, variant, message] of [
  ['another format', 'id,class\n1,dog\n', /line 1 has "id,class"; expected "PSB"/],
  ['UTF-16 text', Buffer.from(`\ufeff${text}`, 'utf16le'), /save it as UTF-8/],
  ['nothing in it', '', /ends early/],
  ['a class cut short', text.slice(0, -2), /ends early; expected model 2 of the 2 in "cat"/],
  ['a class cut off', text.slice(0, text.indexOf('cat')), /2 classes and 3 models; its header says 3 and 5/],
  ['too low a count', text.replace('animal 3', 'animal 2'), /line 9 has "30".*count of the class above/],
  ['too high a count', text.replace('animal 3', 'animal 4'), /line 11 .*count of the class above/],
  ['a space in a name', text.replace('dog', 'big dog'), /line 6 .*no spaces/],
  ['a model listed twice', text.replace('\n4\n', '\n7\n'), /line 12 has "7".*line 8/],
]) {
  test(`a file with ${fault} is refused with the cause`, (t) => {
    t.throws(() => parseClassFile(Buffer.from(variant)), { code: 'INVALID_FILE', message });
  });
}
