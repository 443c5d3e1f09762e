import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { getProfile } from 'octomatch';
import { modelFolder } from '../helpers/class-folders.js';
import { cli, cliJson } from '../helpers/cli.js';
import { scratch } from '../helpers/scratch.js';

const files = { 'a/1.off': 1, 'a/deep/2.stl': 1, 'b/3.obj': 2, 'b/4.ply': 2 };
const models = modelFolder(files);

test('evaluate prints each class and the best flags, which defaults accepts', async (t) => {
  const cwd = scratch();
  const { status, stdout } = await cli(['evaluate', models, '--sweep', '--report', 'out', '--workers', 1], {
    cwd,
  });
  t.is(status, 0);
  t.regex(stdout, /^a +2 +100\.0% +100\.0%/m);
  t.true(existsSync(join(cwd, 'out', 'report.html')));
  await cli(['build', 'index', models, '--workers', 1], { cwd });
  const [, flags] = /octomatch defaults <index> (.*)/.exec(stdout);
  t.is((await cli(['defaults', 'index', ...flags.split(' ')], { cwd })).status, 0);
});

test('a model in no class folder is named, with status 3', async (t) => {
  const folder = modelFolder({ ...files, 'loose.off': 3 });
  const { status, json, stderr } = await cliJson([
    'evaluate',
    folder,
    '--profile',
    'st',
    '--bandwidths',
    'mesh',
    '--workers',
    1,
  ]);
  t.is(status, 3);
  t.regex(stderr, /loose\.off: it is in no class folder/);
  t.like(json, { nn: 1, firstTier: 1, secondTier: 1, e: 0.5, dcg: 1 });
  t.is(json.profile.global[0].parameters.bandwidths, 'mesh');
});

test('fitted bandwidths are saved as a profile that evaluate takes again', async (t) => {
  const file = join(scratch(), 'fitted.json');
  const fit = ['--profile', 'sr', '--bandwidths', 'database', '--save-profile', file];
  const { json: fitted } = await cliJson(['evaluate', models, ...fit, '--workers', 1]);
  t.notDeepEqual(fitted.bandwidths.sr, getProfile('sr').global[0].parameters.bandwidths);
  const { json: again } = await cliJson(['evaluate', models, '--profile', file, '--workers', 1]);
  t.deepEqual(again.profile.global[0].parameters.bandwidths, fitted.bandwidths.sr);
});

for (const [args, status, message] of [
  [['--merge', 'a'], 2, /--merge is "a"; expected two or more/],
  [['--bandwidths', 'database', '--profile', 'dsr'], 2, /dsr has no bandwidths/],
  [['--classes', 'absent.cla'], 1, /absent\.cla: cannot be read/],
  [['--matrix', 'absent/out.matrix'], 1, /out\.matrix: cannot be written/],
]) {
  test(`evaluate ${args.join(' ')} ends with one line`, async (t) => {
    const result = await cli(['evaluate', models, ...args], { cwd: scratch() });
    t.like(result, { status, stdout: '' });
    t.regex(result.stderr, message);
    t.is(result.stderr.trim().split('\n').length, 1);
  });
}
