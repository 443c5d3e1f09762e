// Installs the package as a user would. It needs the npm registry, and compiles hnswlib-node.
import { exec } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';
import { scratch } from '../helpers/scratch.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const TSC = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
const TIMEOUT_MS = 20 * 60_000;

const env = {
  ...process.env,
  // The checkout's own tools must not stand in for any that the package forgot.
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(delimiter),
  // npx may only run what is installed.
  npm_config_yes: 'false',
};

const shell = async (command, cwd) =>
  (await promisify(exec)(command, { cwd, env, maxBuffer: Infinity })).stdout;

async function install(source) {
  const project = scratch();
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await shell(`npm install --no-audit --no-fund "${source}"`, project);
  return project;
}

/** Compiles with no typings but the package's and its dependencies', all of which are checked too. */
async function runReadmeExample(project) {
  const [, example] = /^```ts\n(.*?)^```/ms.exec(readFileSync(join(CHECKOUT, 'README.md'), 'utf8'));
  writeFileSync(join(project, 'example.ts'), example);
  await shell(
    `node "${TSC}" --strict --skipLibCheck false --module nodenext --target es2023 example.ts`,
    project,
  );
  return shell('node example.js', project);
}

/** Gives the commands that the demo suggests. */
async function checkFirstRun(t, project) {
  const output = await shell('npx octomatch demo', project);
  t.regex(output, /gears\/gear-\d+\.stl/);
  t.regex(await runReadmeExample(project), /\.stl/);
  const suggested = output.match(/npx octomatch .*/g);
  t.is(suggested.at(-1), 'npx octomatch serve octomatch-demo/index');
  return suggested;
}

const NEEDED = [
  /^(package\.json|LICENSE|README\.md|CHANGELOG\.md)$/,
  /^docs\//,
  /^dist\/(engine|index|cli|server)\/.*\.(js|d\.ts|wasm)$/,
  /^dist\/server\/page\//,
];

test.serial(
  'the packed tarball holds only what users need, and all that the demo suggests runs',
  async (t) => {
    t.timeout(TIMEOUT_MS);
    const folder = scratch();
    await shell(`npm pack --pack-destination "${folder}"`, CHECKOUT);
    const tarball = join(folder, readdirSync(folder)[0]);
    const files = (await shell(`tar -tzf "${tarball}"`)).match(/(?<=^package\/).*/gm);
    t.deepEqual(
      files.filter((file) => !NEEDED.some((pattern) => pattern.test(file))),
      [],
    );

    const project = await install(tarball);
    const suggested = await checkFirstRun(t, project);
    for (const command of suggested.slice(0, -1)) t.not(await shell(command, project), '', command);
  },
);

test.serial('the last commit installs from a git URL, and the demo and the example run', async (t) => {
  t.timeout(TIMEOUT_MS);
  await checkFirstRun(t, await install(`git+${pathToFileURL(CHECKOUT)}`));
});
