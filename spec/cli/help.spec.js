import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { parseArguments } from '#dist/cli/parse.js';
import { cli } from '../helpers/cli.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const NAMES = readdirSync(new URL('../../cli/commands', import.meta.url)).map((file) =>
  file.replace('.ts', ''),
);
const REFERENCE = read('docs/commands.md');

const wordsOf = (line) =>
  line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

const modules = await Promise.all(NAMES.map((name) => import(`#dist/cli/commands/${name}.js`)));

for (const [i, name] of NAMES.entries()) {
  const command = modules[i].default;

  test(`${name} --help shows examples that it accepts`, async (t) => {
    const { status, stdout } = await cli([name, '--help']);
    t.is(status, 0);
    const examples = stdout.match(new RegExp(`(?<=^  octomatch )${name}\\b[^>|\\n]*`, 'gm'));
    t.truthy(examples);
    for (const example of examples)
      t.notThrows(() => parseArguments(command, wordsOf(example).slice(1)), example);
  });

  test(`the reference lists the usage and exactly the flags of ${name}`, (t) => {
    const section = REFERENCE.split(/^#+ /m).find((text) => text.startsWith(`${name}\n`)) ?? '';
    t.true(section.includes(`octomatch ${command.usage}`));
    const listed =
      section
        .match(/^(\| `-[^|]*|Shared flags: .*)/gm)
        ?.join()
        .match(/(?<=`--?)\w[\w-]*/g) ?? [];
    t.deepEqual(listed.sort(), Object.keys(command.options ?? {}).sort());
  });
}

test('the overview lists every command', async (t) => {
  const { status, stdout } = await cli(['--help']);
  t.is(status, 0);
  t.deepEqual(stdout.match(/(?<=^ {2})\w+/gm), NAMES);
});

test('--version prints the version of the package', async (t) => {
  t.like(await cli(['--version']), { status: 0, stdout: `${JSON.parse(read('package.json')).version}\n` });
});

test('an unknown command is wrong usage, in one line', async (t) => {
  const { status, stdout, stderr } = await cli(['../main']);
  t.deepEqual([status, stdout], [2, '']);
  t.regex(stderr, /^octomatch: unknown command "\.\.\/main"; expected one of .*query.*\n$/);
});
