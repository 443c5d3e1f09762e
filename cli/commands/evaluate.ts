import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MEASURE_NAMES, MEASURE_TITLES } from '../../engine/evaluation/measures.js';
import {
  evaluateCollection,
  MAX_EVALUATED,
  renderReport,
  type Evaluation,
  type RetrievalMeasures,
} from '../../index/evaluate/index.js';
import { rankingsOf } from '../../index/evaluate/report.js';
import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { choice, flag, parsed, repeated, text, usageError } from '../option.js';
import { counted, formatCount, formatPercent } from '../output/format.js';
import { print, printJson, warn } from '../output/print.js';
import { save } from '../output/save.js';
import { printTable } from '../output/table.js';
import { MATCHING, PROFILE, WORKERS } from '../shared-options.js';

function classNames(flag: string, value: string): string[] {
  const names = value.split(',').map((name) => name.trim());
  if (names.length > 1 && names.every(Boolean)) return names;
  throw usageError(
    `${flag} is ${JSON.stringify(value)}; expected two or more class names with commas between`,
  );
}

function jsonPath(flag: string, value: string): string {
  if (/\.json$/i.test(value)) return value;
  throw usageError(`${flag} is ${JSON.stringify(value)}; expected a file name that ends in .json`);
}

export default defineCommand({
  usage: 'evaluate <dir>',
  summary: 'Measure retrieval quality on models with known classes',
  details:
    'Each model is a query in turn, and all the others are ranked by the exact distance. Each folder in <dir> ' +
    `is a class, unless --classes gives a class file. The limit is ${formatCount(MAX_EVALUATED)} models.`,
  positionals: { dir: 'A folder of models, or of vectors as export writes them' },
  options: {
    classes: text('A Princeton Shape Benchmark .cla file; its id 12 is m12.off anywhere below <dir>'),
    merge: repeated(parsed('Count these classes as one: A,B', classNames)),
    ...PROFILE,
    ...MATCHING,
    rerank: flag('Measure the order that query --rerank gives'),
    sweep: flag('Try every --parts and --local-weight, and print the best'),
    matrix: text('Write the N x N distances, or scores with --rerank, to this file as float32'),
    report: text('Write report.html, with the sweep and precision-recall curves, to this folder'),
    bandwidths: choice("Set a density profile's bandwidths by Scott's rule, for the whole or for each", [
      'database',
      'mesh',
    ]),
    'save-profile': parsed('Write the profile that was measured to this .json file, for --profile', jsonPath),
    ...WORKERS,
  },
  examples: [
    ['evaluate parts', 'Measure on a folder with one folder a class'],
    [
      'evaluate psb --classes test.cla --rerank --report out',
      'Use a class file, and write a page with charts',
    ],
    ['evaluate parts --sweep --merge Bolts,Screws', 'Find the best flags, counting two classes as one'],
    [
      'evaluate parts --profile density --bandwidths database --save-profile fitted.json',
      'Fit bandwidths for build --profile fitted.json',
    ],
  ],

  async run({ dir, json, sweep, report, saveProfile, ...options }, job) {
    // Folders are made first, so that a bad path is known before the wait.
    for (const folder of [report, saveProfile && dirname(saveProfile)])
      if (folder) await mkdir(folder, { recursive: true });
    const evaluation = await evaluateCollection(dir, { ...options, ...job, sweep: sweep || !!report });
    reportSkipped(evaluation.skipped);
    if (sweep && !evaluation.sweep) warn('There is nothing to sweep: these vectors have no fragments.');
    if (json) printJson(evaluation);
    else printEvaluation(evaluation, saveProfile);

    const { profile, parts, localWeight } = evaluation;
    if (saveProfile)
      await save(saveProfile, `${JSON.stringify({ ...profile, parts, localWeight }, null, 2)}\n`);
    if (report) await save(join(report, 'report.html'), await renderReport(evaluation));
  },
});

const percentages = (measures: RetrievalMeasures): string[] =>
  MEASURE_NAMES.map((name) => formatPercent(measures[name]));

function printEvaluation(evaluation: Evaluation, savedProfile: string | undefined): void {
  const { profile, ids, queries, classes, sweep, bandwidths } = evaluation;
  printTable(
    classes.map((each) => [each.name, each.queries, ...percentages(each)]),
    { header: ['Class', 'Models', ...MEASURE_TITLES], align: 'lrrrrrr' },
  );
  const counts = [
    counted(ids.length, 'model'),
    counted(queries, 'query', 'queries'),
    counted(classes.length, 'class', 'classes'),
  ];
  print('', `Profile ${profile.name}: ${counts.join(', ')}`);
  printTable(
    rankingsOf(evaluation).map(({ name, quality }) => [name, ...percentages(quality)]),
    { header: ['Ranking', ...MEASURE_TITLES], align: 'lrrrrr' },
  );
  if (sweep) {
    const flags = `--parts ${sweep.best.parts} --local-weight ${sweep.best.localWeight}`;
    print(
      '',
      `Best flags: ${flags}`,
      `To make them an index's defaults: octomatch defaults <index> ${flags}`,
    );
  }
  if (bandwidths) {
    print('');
    printTable(
      Object.entries(bandwidths).map(([feature, widths]) => [
        feature,
        ...widths.map((width) => width.toFixed(3)),
      ]),
      { header: ['Fitted bandwidths', 'x', 'y', 'z', 'Magnitude'], align: 'lrrrr' },
    );
    const how = savedProfile ? '' : 'add --save-profile fitted.json, then ';
    print(`To reuse them, ${how}give --profile ${savedProfile ?? 'fitted.json'} to build or evaluate.`);
  }
}
