import test from 'ava';
import { TextScanner } from '#dist/engine/formats/text-scanner.js';
import { createRandom } from '#dist/engine/random.js';

function misread(words) {
  const text = new TextScanner(Buffer.from(words.join(' ')));
  return words.filter((word) => !Object.is(text.number(), Number(word)));
}

test('numbers of any length and size are rounded as the language rounds them', (t) => {
  const random = createRandom(1);
  const below = (limit) => Math.floor(random() * limit);
  const words = Array.from({ length: 200_000 }, () => {
    const digits = Array.from({ length: 1 + below(22) }, () => below(10));
    digits.splice(below(digits.length + 1), 0, '.');
    return ['', '-', '+'][below(3)] + digits.join('') + ['', `e${below(60) - 30}`, 'E+02'][below(3)];
  });
  t.deepEqual(misread(words), []);
});

test('numbers at and beside a tie between two doubles are rounded correctly', (t) => {
  const words = [];
  for (let i = 0n; i < 2000n; i++) {
    const whole = 2n ** 52n + i * 1_000_003n;
    words.push(`${whole}.5`, `${whole}.499`, `${whole}.501`, `${whole / 2n}.25`, `${2n * whole + 1n}`);
  }
  t.deepEqual(misread(words), []);
});

test('the ends of the range of doubles are read', (t) => {
  t.deepEqual(
    misread(['-0', '0e999', '5e-324', '1e-400', '1.7976931348623157e308', '1e4294967297', '4294967297']),
    [],
  );
});

test('what only resembles a number is refused', (t) => {
  for (const word of ['-', '.', 'e5', '1e', '1e+', '1.2.3', '1-2', '0x10', '--1', '1,2,3', '\u22121']) {
    t.throws(
      () => new TextScanner(Buffer.from(`${word} \n`)).number(),
      { message: /expected a number/ },
      word,
    );
  }
});
