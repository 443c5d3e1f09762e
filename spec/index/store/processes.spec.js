import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { backupIndex, ShapeIndex } from 'octomatch';
import { Pages } from '#dist/index/store/pages.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { plainProfile, randomSignature } from '../../helpers/signatures.js';
import { dataFile, largeProfile, problemsOf, someSignatures, startActor } from '../../helpers/stores.js';

test('a reader sees whole commits, and only more of them, while two writers grow the file', async (t) => {
  const index = await indexOfSignatures(t, largeProfile, []);
  await index.close();
  const reader = await ShapeIndex.open(index.path, { readOnly: true });
  t.teardown(() => reader.close());
  let statuses;
  void Promise.all([0, 1000].map((first) => startActor('add', index.path, first, 1000, 25).done)).then(
    (all) => (statuses = all),
  );
  for (let last = 0; !statuses; await setTimeout(20)) {
    const { total, entries } = reader.list({ limit: 2000 });
    t.true(total >= last && total % 25 === 0 && entries.length === total);
    last = total;
    await (await ShapeIndex.open(index.path, { readOnly: true })).close();
  }
  t.deepEqual(statuses, [0, 0]);
  t.is(reader.count, 2000);
  t.deepEqual(reader.signatureOf(idOf(1999)), randomSignature(largeProfile, 1000));
  t.deepEqual(await problemsOf(index.path), []);
});

test.serial('an index opens though commits reuse the pages that are being checked', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(3));
  const { databases } = Pages.prototype;
  t.teardown(() => (Pages.prototype.databases = databases));
  for (let commits = 2; commits < 12; commits++) {
    Pages.prototype.databases = function () {
      Pages.prototype.databases = databases;
      for (let i = 0; i < commits; i++) putSignatures(index, someSignatures(1), 20 * commits + i);
      return this.databases();
    };
    const other = await ShapeIndex.open(index.path, { readOnly: true });
    t.is(other.count, index.count);
    await other.close();
  }
});

test('a writer waits for another, and goes on when that one is killed', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(3));
  const holder = startActor('holdWriter', index.path);
  t.teardown(holder.kill);
  t.is(await holder.next(), 'writing');
  const waiter = startActor('shrink', index.path, 0);
  t.is(await waiter.next(), '3', 'opening does not wait');
  await setTimeout(100);
  t.is(index.count, 3);
  await holder.kill();
  t.is(await waiter.done, 0);
  t.is(index.count, 0);
  t.deepEqual(await problemsOf(index.path), []);
});

test('a reader that was killed does not make the file grow', async (t) => {
  const signatures = someSignatures(20, 1, largeProfile);
  const index = await indexOfSignatures(t, largeProfile, signatures);
  const reader = startActor('holdReader', index.path);
  await reader.next();
  await reader.kill();
  for (let i = 0; i < 40; i++) putSignatures(index, signatures);
  t.true(statSync(dataFile(index.path)).size < 10 * 20 * 12_000);
});

for (const role of ['replaceAll', 'removeAll']) {
  test(`${role} works first thing in a new index, and in a backup`, async (t) => {
    const index = await ShapeIndex.create(scratch(), { profile: largeProfile });
    putSignatures(index, Array(5000).fill(randomSignature(largeProfile, 1)));
    await index.close();
    const copy = await backupIndex(index.path, join(scratch(), 'copy'));
    for (const path of [index.path, copy.path]) {
      t.is(await startActor(role, path, 5000).done, 0);
      t.deepEqual(await problemsOf(path), []);
    }
  });
}
