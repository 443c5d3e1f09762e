import { importSignatures } from '../../index/exchange/index.js';
import { defineCommand } from '../command.js';
import { counted, formatCount } from '../output/format.js';
import { print, printJson } from '../output/print.js';

export default defineCommand({
  usage: 'import <index> <dir>',
  summary: 'Add exported signatures, or your own vectors',
  details:
    'The folder needs global.npy (N x G), and may have fragments.npy (N x 8 x F) and ids.json. ' +
    'The index is made if there is none. A row replaces the shape of the same id.',
  positionals: { index: 'The index directory', dir: 'The folder to read' },
  examples: [['import embeddings.index embeddings', 'Index the vectors in embeddings/global.npy']],

  async run({ index, dir, json }, job) {
    const report = await importSignatures(index, dir, job);
    if (json) return printJson(report);
    const counts = (['added', 'updated', 'unchanged'] as const).map(
      (key) => `${formatCount(report[key])} ${key}`,
    );
    print(`Imported ${counted(report.imported, 'shape')}: ${counts.join(', ')}.`);
  },
});
