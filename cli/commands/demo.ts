import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buildIndex } from '../../index/ingest/build/build.js';
import { defineCommand } from '../command.js';
import { claimFolder, writeModel } from '../demo/files.js';
import { demoModels, demoQueries, FAMILIES } from '../demo/models.js';
import { reportSkipped } from '../exit.js';
import { pathWord, programWords } from '../invocation.js';
import { counted, formatDuration } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { printResults } from '../output/results.js';
import { withIndex } from '../with-index.js';

function nextSteps(folder: string): { does: string; command: string }[] {
  const at = (path: string): string => pathWord(join(folder, path));
  const program = programWords();
  return [
    ['Search with another file, or with one of your own', `query ${at('index')} ${at('queries/chair.stl')}`],
    [
      'See why two shapes are alike',
      `compare ${at('models/mugs/mug-01.stl')} ${at('models/mugs/mug-02.stl')}`,
    ],
    ['Find the planted duplicates', `duplicates ${at('index')}`],
    ['Measure how well the families are told apart', `evaluate ${at('models')}`],
    ['Browse the shapes, and drop in a model, on a web page', `serve ${at('index')}`],
  ].map(([does, words]) => ({ does, command: `${program} ${words}` }));
}

export default defineCommand({
  usage: 'demo [dir]',
  summary: 'Generate sample models, index them and run a first query',
  details:
    'Writes models/ (a folder a family), queries/ (models that are not indexed) and index/. It takes only a ' +
    'new or empty folder, or one from an earlier run, and overwrites no model.',
  positionals: { dir: 'Where to put them; the default is octomatch-demo' },
  examples: [['demo', 'A first run']],

  async run({ dir = 'octomatch-demo', json }, job) {
    claimFolder(dir);
    const [models, queries, path] = ['models', 'queries', 'index'].map((name) => join(dir, name));
    for (const model of demoModels()) writeModel(models, model);
    for (const model of demoQueries()) writeModel(queries, model);
    if (!json) print(`Generated ${FAMILIES.length} families of models in ${models}.`);

    const started = performance.now();
    const { added, skipped } = await buildIndex(path, [models], job);
    const elapsed = formatDuration(performance.now() - started);
    reportSkipped(skipped);

    const query = join(queries, 'gear.stl');
    const [count, results] = await withIndex(path, 'read', async (index) => {
      return [index.count, await index.search({ path: query }, { k: 5, inProcess: true })] as const;
    });
    const next = nextSteps(dir);
    if (json) return printJson({ models, index: path, count, added, skipped, query, results, next });

    print(
      `Indexed ${counted(count, 'model')} (${added} new) in ${elapsed}.`,
      '',
      'The most like a new gear:',
    );
    const root = realpathSync(models);
    const shortened = results.map((result) => ({ ...result, id: relative(root, result.id) }));
    printResults([{ query, extents: null, unit: null, results: shortened }]);
    print('', 'Try next:');
    for (const { does, command } of next) print(`  # ${does}`, `  ${command}`);
  },
});
