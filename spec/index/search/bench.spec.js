import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { recallOf } from '#dist/index/bench/measure.js';
import { cli } from '../../helpers/cli.js';
import { indexOfSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { familySignatures, plainProfile } from '../../helpers/signatures.js';

test('recall is the share of the true neighbours that were found', (t) => {
  t.is(
    recallOf(
      [
        ['a', 'x'],
        ['d', 'c'],
      ],
      [
        ['a', 'b'],
        ['c', 'd'],
      ],
    ),
    0.75,
  );
});

test('bench reports recall and latency, and plots a sweep', async (t) => {
  const index = await indexOfSignatures(
    t,
    plainProfile,
    familySignatures(plainProfile, { count: 1200, families: 5 }),
  );
  const plot = join(scratch(), 'recall.svg');
  const { status, stdout } = await cli(['bench', index.path, '--queries', '80', '--plot', plot, '--json']);
  t.is(status, 0);
  const { queries, recall, p50Ms, p95Ms, p99Ms, qps, sweep, exact } = JSON.parse(stdout);
  t.is(queries, 80);
  t.true(recall >= 0.98 && exact.recall === 1);
  t.true(p50Ms > 0 && p50Ms <= p95Ms && p95Ms <= p99Ms && qps > 0);
  t.true(sweep[0].candidates < sweep.at(-1).candidates);
  t.regex(readFileSync(plot, 'utf8'), /^<svg/);
});

test('bench refuses an index with nothing to find', async (t) => {
  const { status, stderr } = await cli(['bench', (await indexOfSignatures(t, plainProfile, [])).path]);
  t.is(status, 1);
  t.regex(stderr, /holds 0 shapes/);
});
