import { copyFileSync, linkSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'ava';
import { findDuplicates, ShapeIndex } from 'octomatch';

import { writeMesh } from '../../helpers/mesh-files.js';
import { indexOfFiles, writeMeshes } from '../../helpers/model-folders.js';
import { box, mirror, prism, randomShape, rotate, scale, shuffle, subdivide } from '../../helpers/meshes.js';

const part = randomShape(1);
const find = (index, options) => findDuplicates(index, { workers: 1, ...options });

/** Each group as the kept file's name, and each member's match by its name. */
const summary = ({ groups }) =>
  groups.map(({ keep, members }) => [
    basename(keep.id),
    Object.fromEntries(members.map(({ id, match }) => [basename(id), match])),
  ]);

test.serial('copies are grouped and labelled, and other shapes are not', async (t) => {
  const { paths } = writeMeshes({
    'part.off': part,
    'copy.off': part,
    'converted.obj': part,
    'turned.stl': shuffle(rotate(part)),
    'inches.stl': scale(part, 1 / 25.4),
    'bigger.stl': scale(part, 1.2),
    'left.stl': mirror(part),
    'stretched.stl': scale(part, [1.05, 1, 1]),
    'other.stl': randomShape(2),
    'coarse.stl': prism(64),
    'fine.stl': rotate(prism(150)),
  });
  const index = await indexOfFiles(t, paths);
  const same = {
    'copy.off': 'same bytes',
    'converted.obj': 'identical',
    'turned.stl': 'identical',
    'inches.stl': 'probably other units',
  };
  const round = ['fine.stl', { 'coarse.stl': 'near' }];

  const report = await find(index);
  t.deepEqual(summary(report), [['part.off', same], round]);
  t.deepEqual(
    report.groups[1].ids.map((id) => basename(id)),
    ['fine.stl', 'coarse.stl'],
  );
  t.true(Math.abs(report.groups[0].members.at(-1).scale * 25.4 - 1) < 1e-9);
  t.true(report.groups[1].members[0].deviation > 0.0003);

  t.deepEqual(summary(await find(index, { tolerance: 0.0001 })), [['part.off', same]]);
  t.deepEqual(summary(await find(index, { mirrored: true, scaled: true })), [
    ['part.off', { ...same, 'bigger.stl': 'rescaled', 'left.stl': 'mirrored' }],
    round,
  ]);
});

test.serial('a turned copy of a symmetric part is found under a profile that is not invariant', async (t) => {
  const { paths } = writeMeshes({ 'a.stl': subdivide(box()), 'b.stl': rotate(box()) });
  t.deepEqual(summary(await find(await indexOfFiles(t, paths, 'density'))), [
    ['a.stl', { 'b.stl': 'identical' }],
  ]);
});

test.serial('near-misses do not chain', async (t) => {
  const lengths = [1000, 1003, 1006, 1009];
  const { paths } = writeMeshes(
    Object.fromEntries(lengths.map((length) => [`${length}.stl`, box(length, 300, 100)])),
  );
  t.deepEqual(summary(await find(await indexOfFiles(t, paths))), [
    ['1000.stl', { '1003.stl': 'near' }],
    ['1006.stl', { '1009.stl': 'near' }],
  ]);
});

test.serial('copies of a member that is only near point to it', async (t) => {
  const { paths } = writeMeshes({ 'fine.stl': prism(150), 'a.stl': prism(64), 'b.stl': prism(64) });
  const [{ members }] = (await find(await indexOfFiles(t, paths))).groups;
  t.deepEqual(
    members.map(({ match, copyOf }) => [match, copyOf]),
    [
      ['near', undefined],
      ['near', paths[1]],
    ],
  );
});

test.serial('a file is not its own duplicate through a link or a second id', async (t) => {
  const { folder, paths } = writeMeshes({ 'part.stl': part });
  linkSync(paths[0], join(folder, 'hard-link.stl'));
  symlinkSync(paths[0], join(folder, 'soft-link.stl'));
  const index = await indexOfFiles(t, [
    ...paths,
    join(folder, 'hard-link.stl'),
    join(folder, 'soft-link.stl'),
  ]);
  await index.add([{ id: 'alias', path: paths[0] }]);
  const { groups, sameFiles, shapes } = await find(index);
  t.deepEqual([groups, sameFiles.length, shapes], [[], 2, 1]);
});

test.serial('against another index, only what the two share is grouped, and its file is kept', async (t) => {
  const { paths } = writeMeshes({
    'leak.stl': subdivide(rotate(part)),
    'twin-1.stl': randomShape(2),
    'twin-2.stl': randomShape(2),
    'both.stl': randomShape(3),
    'test.stl': part,
    'twin-3.stl': randomShape(4),
    'twin-4.stl': randomShape(4),
  });
  const [train, against] = [
    await indexOfFiles(t, paths.slice(0, 4)),
    await indexOfFiles(t, paths.slice(3), 'rsh'),
  ];
  const report = await find(train, { against });
  t.deepEqual(summary(report), [['test.stl', { 'leak.stl': 'identical' }]]);
  t.true(report.groups[0].keep.against);
  t.deepEqual(report.sameFiles, [{ id: paths[3], sameAs: paths[3] }]);
  await t.throwsAsync(find(train, { against: train }), { message: /expected another index/ });
});

test.serial('a missing or changed file is flagged, and is never the one to keep', async (t) => {
  const { paths } = writeMeshes({
    'gone.stl': part,
    'edited.stl': part,
    'touched.stl': part,
    'turned.stl': rotate(part),
  });
  const index = await indexOfFiles(t, paths);
  rmSync(paths[0]);
  writeMesh(paths[1], randomShape(2));
  utimesSync(paths[2], 1, 1);
  rmSync(paths[3]);
  const { groups, unconfirmed } = await find(index);
  t.like(groups[0].keep, { id: paths[2], status: 'current' });
  t.deepEqual(
    groups[0].members.map(({ status }) => status),
    ['missing', 'changed'],
  );
  t.like(unconfirmed, [{ id: paths[3], status: 'missing', like: paths[2] }]);
});

test.serial('shapes without a file are grouped by their triangles alone', async (t) => {
  const index = await indexOfFiles(t, []);
  await index.add([part, part, rotate(part)].map((mesh, i) => ({ id: `mesh-${i}`, mesh })));
  const report = await find(index);
  t.deepEqual(summary(report), [['mesh-0', { 'mesh-1': 'identical' }]]);
  t.like(report.unconfirmed, [{ id: 'mesh-2', status: 'no file' }]);
});

test.serial('confirmations serve the next run, until their shapes are removed', async (t) => {
  const { paths } = writeMeshes({ 'a.stl': part, 'b.stl': rotate(part), 'c.stl': mirror(part) });
  const index = await indexOfFiles(t, paths);
  const kept = () => [...index.store.refresh().table('confirmations').entries()].length;

  const first = await find(index);
  t.deepEqual(first.pairs, { measured: 2, remembered: 0 });
  t.deepEqual(await find(index), { ...first, pairs: { measured: 0, remembered: 2 } });

  rmSync(paths[0]);
  t.like((await find(index)).groups, [
    { keep: { id: paths[1] }, members: [{ id: paths[0], status: 'missing' }] },
  ]);
  await index.remove(paths.slice(0, 2));
  await find(index);
  t.is(kept(), 0);
});

test.serial('an index that is open for reading gives the same groups', async (t) => {
  const written = await indexOfFiles(t, writeMeshes({ 'a.stl': part, 'b.stl': rotate(part) }).paths);
  await written.close();
  const index = await ShapeIndex.open(written.path, { readOnly: true });
  t.teardown(() => index.close());
  t.deepEqual(summary(await find(index)), [['a.stl', { 'b.stl': 'identical' }]]);
  t.is((await find(index)).pairs.remembered, 0);
});

test.serial('many copies cost at most one measurement each', async (t) => {
  const turned = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`${i}.stl`, rotate(part, i)]));
  const { folder, paths } = writeMeshes(turned);
  const copies = paths.map((_, i) => join(folder, `copy-${i}.stl`));
  copies.forEach((copy, i) => copyFileSync(paths[i], copy));
  const { groups, pairs } = await find(await indexOfFiles(t, [...paths, ...copies]), { workers: 2 });
  t.deepEqual([groups.length, groups[0].ids.length, pairs.measured], [1, 60, 29]);
});

test.serial('a run reports progress and can be aborted', async (t) => {
  const index = await indexOfFiles(t, writeMeshes({ 'a.stl': part, 'b.stl': rotate(part) }).paths);
  const seen = [];
  await find(index, { onProgress: (progress) => seen.push(progress) });
  t.deepEqual(seen.at(-1), { stage: 'comparing', done: 2, total: 2 });

  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('enough'));
  await t.throwsAsync(find(index, { signal: controller.signal, onProgress }), { message: 'enough' });
});

test.serial('bad options are refused by name', async (t) => {
  const index = await indexOfFiles(t, []);
  for (const [name, value] of Object.entries({
    tolerance: 0.2,
    scaled: 'yes',
    against: 'other.index',
    workers: 0,
  })) {
    await t.throwsAsync(find(index, { [name]: value }), {
      code: 'INVALID_ARGUMENT',
      message: new RegExp(`^${name} is`),
    });
  }
});
