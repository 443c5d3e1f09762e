import { exec } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import test from 'ava';
import { cli, cliJson } from '../helpers/cli.js';
import { writeMesh } from '../helpers/mesh-files.js';
import { box } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

const cwd = scratch();
const FOLDER = "Ann's $demo";
let first;

test.before(async () => {
  first = await cliJson(['demo', FOLDER], { cwd });
});

test.serial('the demo indexes its models, and finds gears for a gear', (t) => {
  t.like(first, { status: 0, json: { count: 316, added: 316, skipped: [] } });
  t.is(first.json.results.filter(({ id }) => /gear-\d+/.test(id)).length, 5);
});

test.serial('a suggested command runs as printed, and the last one is serve', async (t) => {
  const commands = first.json.next.map(({ command }) => command);
  t.regex((await promisify(exec)(commands[0], { cwd })).stdout, /chair-\d+\.stl/);
  t.regex(commands.at(-1), / serve /);
});

test.serial('a second run keeps a file that the user changed, and restores one that is gone', async (t) => {
  const vases = join(cwd, FOLDER, 'models/vases');
  const changed = readFileSync(writeMesh(join(vases, 'vase-01.stl'), box(1, 2, 3)));
  rmSync(join(vases, 'vase-02.stl'));
  const { status, stdout } = await cli(['demo', FOLDER], { cwd });
  t.is(status, 0);
  t.regex(stdout, /316 models \(0 new\)/);
  t.deepEqual(readFileSync(join(vases, 'vase-01.stl')), changed);
  t.is(readdirSync(vases).length, 24);
});

test("a folder that holds a user's files is left alone", async (t) => {
  const folder = join(scratch(), 'mine');
  mkdirSync(folder);
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  t.like(await cli(['demo', folder]), {
    status: 1,
    stderr: `octomatch: ${folder} is in use; expected a new or empty folder\n`,
  });
  t.deepEqual(readdirSync(folder), ['notes.txt']);
});
