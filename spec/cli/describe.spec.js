import { join } from 'node:path';
import test from 'ava';
import { cli, cliJson } from '../helpers/cli.js';
import { writeMesh } from '../helpers/mesh-files.js';
import { box } from '../helpers/meshes.js';
import { scratch } from '../helpers/scratch.js';

const file = writeMesh(join(scratch(), 'box.stl'), box(4, 2, 1));

test('describe gives the measures and a signature whose blocks sum to their weight', async (t) => {
  const { json } = await cliJson(['describe', file, '--profile', 'dsr']);
  t.like(json, { triangles: 12, area: 28, unit: null, profile: 'dsr' });
  t.is(json.signature.fragments.length, 8);
  for (const block of [json.signature.global, ...json.signature.fragments]) {
    t.true(Math.abs(block.reduce((sum, value) => sum + value) - 1) < 0.01);
  }
});

test('describe shows the size in millimetres when given a unit', async (t) => {
  t.regex((await cli(['describe', file, '--units', 'cm'])).stdout, /^Size +40 x 20 x 10 mm$/m);
});

test('an unknown profile is wrong usage, and a missing file a failure, each in one line', async (t) => {
  const unknown = await cli(['describe', file, '--profile', 'nope']);
  t.like(unknown, { status: 2, stdout: '' });
  t.regex(unknown.stderr, /^octomatch: .*"nope".*fused.*\n$/);
  const missing = await cli(['describe', 'gone\x1b[2J.stl']);
  t.like(missing, { status: 1, stdout: '' });
  t.regex(missing.stderr, /^octomatch: [ -~]*gone[ -~]*\n$/);
});
