import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { parseHTML } from 'linkedom';
import { evaluateCollection, importSignatures, MAX_EVALUATED, renderReport, ShapeIndex } from 'octomatch';
import { judgeRanking } from '#dist/engine/evaluation/quality.js';
import { classFile, modelFolder } from '../../helpers/class-folders.js';
import { scratch } from '../../helpers/scratch.js';
import { randomArray, vectorFolder } from '../../helpers/vectors.js';

const COUNT = 40;
const labels = Array.from({ length: COUNT }, (_, i) => Math.floor(i / 10));
const ids = labels.map((label, i) => `/data/${'abcd'[label]}/m${100 + i}.off`);
// Noise, with a faint mark of the class in it, so that rankings are neither perfect nor random.
const marked = (row, label) => row.map((value, j) => value + (j === label ? 1.2 : 0));
const vectors = {
  ids,
  global: randomArray([COUNT, 6], 1).map((row, i) => marked(row, labels[i])),
  fragments: randomArray([COUNT, 8, 5], 2).map((rows, i) => rows.map((row) => marked(row, labels[i]))),
};
const folder = vectorFolder(vectors);
const measures = ({ nn, firstTier, secondTier, e, dcg }) =>
  [nn, firstTier, secondTier, e, dcg].map((value) => value.toFixed(10));

async function evaluateWithRows(from, options) {
  const matrix = join(scratch(), 'out.matrix');
  const evaluation = await evaluateCollection(from, { ...options, matrix });
  const bytes = readFileSync(matrix);
  const size = evaluation.ids.length;
  const values = Array.from({ length: bytes.length / 4 }, (_, i) => bytes.readFloatLE(4 * i));
  const rows = Array.from({ length: values.length / size }, (_, i) => values.slice(i * size, (i + 1) * size));
  return { evaluation, rows };
}

for (const rerank of [false, true]) {
  test.serial(
    `the figures and the matrix are those of an exact search${rerank ? ', re-ranked' : ''}`,
    async (t) => {
      const options = { parts: 5, localWeight: 0.7, rerank };
      const { evaluation, rows } = await evaluateWithRows(folder, options);
      const path = join(scratch(), 'index');
      await importSignatures(path, folder);
      const index = await ShapeIndex.open(path);
      t.teardown(() => index.close());
      t.is(rows.length, COUNT);
      for (const [query, row] of rows.entries()) {
        const results = await index.search({ id: ids[query] }, { ...options, k: COUNT, exact: true });
        const found = results.map(({ id }) => row[ids.indexOf(id)]);
        t.is(row[query], 0);
        t.deepEqual(
          found,
          rerank ? found.toSorted((a, b) => a - b) : results.map(({ distance }) => Math.fround(distance)),
        );
      }
      t.deepEqual(measures(evaluation), measures(judgeRanking(labels, (query) => rows[query])));
      t.true(evaluation.firstTier > 0.4 && evaluation.firstTier < 1);
      t.is('beforeRerank' in evaluation, rerank);
    },
  );
}

test.serial('the sweep covers the whole grid, and its cells equal runs at their settings', async (t) => {
  const { sweep } = await evaluateCollection(folder, { sweep: true });
  t.is(new Set(sweep.cells.map(({ parts, localWeight }) => `${parts} ${localWeight}`)).size, 9 * 21);
  t.is(sweep.best.firstTier, Math.max(...sweep.cells.map(({ firstTier }) => firstTier)));
  t.true(sweep.global.localWeight === 0 && sweep.fixed.parts === 0 && sweep.flexible.parts > 0);
  for (const cell of [sweep.global, sweep.fixed, sweep.flexible]) {
    const { parts, localWeight } = cell;
    t.deepEqual(measures(await evaluateCollection(folder, { parts, localWeight })), measures(cell));
  }
});

test.serial(
  'models give the same figures at weight 0, where their fragments are never extracted',
  async (t) => {
    const models = modelFolder({ 'a/1.off': 1, 'a/2.off': 2, 'b/3.off': 3, 'b/4.off': 4 });
    const [alone, swept] = await Promise.all(
      [false, true].map((sweep) =>
        evaluateWithRows(models, { profile: 'rsh', localWeight: 0, sweep, workers: 1 }),
      ),
    );
    t.deepEqual(alone.rows, swept.rows);
    t.deepEqual(alone.evaluation.profile, swept.evaluation.profile);
  },
);

test.serial('the number of threads changes nothing', async (t) => {
  const [one, three] = await Promise.all(
    [1, 3].map((workers) => evaluateWithRows(folder, { workers, rerank: true })),
  );
  t.deepEqual(one, three);
});

test.serial('identical vectors score nothing, re-ranked or not', async (t) => {
  const same = vectorFolder({ ids, global: ids.map(() => [1, 2]) });
  const evaluation = await evaluateCollection(same, { rerank: true, sweep: true });
  t.like(evaluation, { nn: 0, firstTier: 0, sweep: undefined, beforeRerank: { nn: 0, firstTier: 0 } });
});

test.serial('merged classes count as one, also through a class that two groups share', async (t) => {
  const { classes } = await evaluateCollection(folder, {
    merge: [
      ['a', 'c'],
      ['d', 'c'],
    ],
  });
  t.deepEqual(
    classes.map(({ name, queries }) => [name, queries]),
    [
      ['a + c + d', 30],
      ['b', 10],
    ],
  );
  await t.throwsAsync(evaluateCollection(folder, { merge: [['a', 'z']] }), {
    code: 'INVALID_ARGUMENT',
    message: /"z"/,
  });
});

test.serial(
  'a class file finds its models at any depth, keeps its order and names what is left out',
  async (t) => {
    const models = modelFolder({
      'db/0/m1/m1.off': 1,
      'db/0/m1/m1.obj': 5,
      'M002.STL': 2,
      'x/m3.off': 1,
      'x/m4.off': 2,
      'x/m5.off': 'OFF\n9 9 0\n',
      'x/m7.off': 3,
      'x/m8.off': 4,
      'x/m12.off': 'not listed, so never read',
    });
    const classes = classFile({ two: [4, 2, 5], one: [3, 6, 1], '-1': [7, 8] });
    const { evaluation, rows } = await evaluateWithRows(models, { classes, profile: 'rsh', workers: 1 });
    t.deepEqual(evaluation.ids, [
      'x/m4.off',
      'M002.STL',
      'x/m3.off',
      'db/0/m1/m1.off',
      'x/m7.off',
      'x/m8.off',
    ]);
    t.deepEqual(
      evaluation.skipped.map(({ path }) => path),
      ['m6.off', 'x/m5.off'],
    );
    t.like(evaluation, { queries: 4, nn: 1, dcg: 1 });
    t.deepEqual(
      rows.map((row) => row.findIndex((distance) => distance < 0.01)),
      [0, 0, 2, 2, 4, 5],
    );
  },
);

for (const [fault, files, classes, message] of [
  ['two files for one id', { 'a/m1.off': '', 'b/m1.off': '' }, { one: [1] }, /both a\/m1.off and b\/m1.off/],
  ['none of the listed models', { 'a.off': '' }, { one: [1, 2], two: [3] }, /found 0 models.*left out 3/],
  ['one class', { 'a/1.off': '', 'a/2.off': '' }, undefined, /2 models in 1 class;.*class file/],
  ['no two models in a class', { 'a/1.off': '', 'b/2.off': '' }, undefined, /one of them with two/],
  ['only broken models', { 'a/1.off': '', 'a/2.off': '', 'b/3.off': '' }, undefined, /can be read; b\/3.off/],
]) {
  test.serial(`a folder with ${fault} is refused with the cause`, async (t) => {
    const options = { classes: classes && classFile(classes), workers: 1 };
    await t.throwsAsync(evaluateCollection(modelFolder(files), options), { name: 'OctomatchError', message });
  });
}

test.serial('a collection past the limit is refused', async (t) => {
  const many = Array.from({ length: MAX_EVALUATED + 1 }, (_, i) => `${i % 2}/${i}`);
  await t.throwsAsync(evaluateCollection(vectorFolder({ ids: many, global: many.map(() => [1]) })), {
    code: 'LIMIT_EXCEEDED',
  });
});

test.serial('the matrix never replaces the class file', async (t) => {
  const classes = join(scratch(), 'parts.cla');
  const text = 'PSB 1\n2 3\na 0 2\n100\n101\nb 0 1\n110\n';
  writeFileSync(classes, text);
  await t.throwsAsync(evaluateCollection(folder, { classes, matrix: classes }), { code: 'INVALID_ARGUMENT' });
  t.is(readFileSync(classes, 'utf8'), text);
});

test.serial('a run that is stopped leaves the earlier matrix as it was', async (t) => {
  const out = scratch();
  const matrix = join(out, 'out.matrix');
  writeFileSync(matrix, 'earlier');
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === 'ranking' && controller.abort(new Error('enough'));
  await t.throwsAsync(evaluateCollection(folder, { matrix, signal: controller.signal, onProgress }), {
    message: 'enough',
  });
  t.deepEqual([readdirSync(out), readFileSync(matrix, 'utf8')], [['out.matrix'], 'earlier']);
});

test.serial('the report has both charts, needs no other file, and shows names as text', async (t) => {
  const name = '<img src=x onerror="alert(1)">&amp;';
  const named = vectorFolder({
    ...vectors,
    ids: [...ids.slice(1).map((id) => id.replace('/a/', `/${name}/`)), '/data/<script>'],
  });
  const { document } = parseHTML(await renderReport(await evaluateCollection(named, { sweep: true })));
  const [curves, heatmap] = document.querySelectorAll('svg');
  t.is(curves.querySelectorAll('[aria-label=line] path').length, 4);
  t.is(heatmap.querySelector('[aria-label=cell]').children.length, 9 * 21);
  t.is(document.querySelector('script, [src], [href]'), null);
  t.true([...document.querySelectorAll('td')].some((cell) => cell.textContent === name));
  t.is(document.querySelector('li').textContent, '/data/<script>: it is in no class folder');
});
