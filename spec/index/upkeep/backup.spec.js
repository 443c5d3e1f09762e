import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { backupIndex, ShapeIndex } from 'octomatch';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { plainProfile } from '../../helpers/signatures.js';
import { closedIndex, contentsOf, flipBit, problemsOf, someSignatures } from '../../helpers/stores.js';

test('a backup is one commit of a live index, is compact, and appears only when whole', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(900));
  await index.remove(Array.from({ length: 600 }, (_, i) => idOf(i)));
  const expected = await index.search({ id: idOf(700) });
  const to = join(scratch(), 'backups', 'parts.index');
  let added = 0;
  const onProgress = ({ stage }) => {
    t.false(existsSync(to));
    if (stage === 'copying') putSignatures(index, someSignatures(1), 1000 + added++);
  };
  const report = await backupIndex(index, to, { onProgress });
  t.true(added > 0);
  t.like(report, { path: to, count: 300 });
  t.true(report.bytes < index.info().bytes / 2);
  t.deepEqual(readdirSync(join(to, '..'), { recursive: true }), [
    'parts.index',
    join('parts.index', 'data.mdb'),
  ]);
  t.deepEqual(await problemsOf(to), []);
  const copy = await ShapeIndex.open(to);
  t.teardown(() => copy.close());
  t.is(copy.count, 300);
  t.deepEqual(await copy.search({ id: idOf(700) }), expected);
});

test('it fills an empty folder, and overwrites nothing', async (t) => {
  const [path, full, empty] = [await closedIndex(t, 3), scratch(), scratch()];
  writeFileSync(join(full, 'notes.txt'), 'mine');
  t.like(await backupIndex(path, empty), { count: 3 });
  const before = [full, empty].map(contentsOf);
  for (const to of [empty, path]) await t.throwsAsync(backupIndex(path, to), { code: 'INDEX_EXISTS' });
  for (const to of [full, join(full, 'notes.txt')])
    await t.throwsAsync(backupIndex(path, to), { code: 'NOT_AN_INDEX' });
  t.deepEqual([full, empty].map(contentsOf), before);
});

test('a backup that is stopped leaves nothing', async (t) => {
  const [path, folder] = [await closedIndex(t, 3), scratch()];
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === 'copying' && controller.abort();
  await t.throwsAsync(backupIndex(path, join(folder, 'copy'), { signal: controller.signal, onProgress }), {
    name: 'AbortError',
    any: true,
  });
  t.deepEqual(readdirSync(folder), []);
});

test('a damaged index is not copied', async (t) => {
  const [path, folder] = [await closedIndex(t, 3), scratch()];
  flipBit(path, Buffer.from(someSignatures(3)[1].words.slice(0, 16).buffer));
  await t.throwsAsync(backupIndex(path, join(folder, 'copy')), {
    code: 'INDEX_DAMAGED',
    message: /shape-000001/,
  });
  t.deepEqual(readdirSync(folder), []);
});
