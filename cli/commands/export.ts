import { exportSignatures } from '../../index/exchange/index.js';
import { defineCommand } from '../command.js';
import { counted } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'export <index> <dir>',
  summary: 'Write the signatures as NumPy arrays',
  details:
    'Writes global.npy (N x G), fragments.npy (N x 8 x F), ids.json, profile.json, and entries.jsonl with ' +
    'sizes and metadata. A plain L1 on the values gives the distance between two blocks.',
  positionals: { index: 'The index directory', dir: 'The folder to write to' },
  examples: [['export parts.index exported', 'Write every signature, for Python or for import']],

  async run({ index: path, dir, json }, job) {
    const report = await withIndex(path, 'read', (index) => exportSignatures(index, dir, job));
    if (json) printJson({ ...report, count: report.exported });
    else print(`Exported ${counted(report.exported, 'shape')} to ${dir}.`);
  },
});
