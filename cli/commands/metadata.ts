import { attachMetadata } from '../../index/metadata/index.js';
import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { flag, text } from '../option.js';
import { counted } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'metadata <index> <csv>',
  summary: 'Attach metadata from a CSV file',
  details:
    'One column names the shapes, by id, path or file name. The others become metadata under their headers, ' +
    'for query --where.',
  positionals: { index: 'The index directory', csv: 'The file, as a spreadsheet saves it' },
  options: {
    'id-column': text('The header of the column that names the shapes', {
      defaultDescription: 'found by its values',
    }),
    replace: flag('Drop the metadata that the listed shapes had'),
    encoding: text('The encoding of the file, such as windows-1252', { defaultDescription: 'UTF-8' }),
  },
  examples: [['metadata parts.index parts.csv', 'Attach a row to each part']],

  async run({ index: path, csv, json, ...options }) {
    const report = await withIndex(path, 'write', (index) => attachMetadata(index, csv, options));
    reportSkipped(
      report.skipped.map(({ line, name, reason }) => ({ path: `line ${line} (${name})`, reason })),
    );
    if (json) printJson(report);
    else print(`Attached ${report.keys.join(', ')} to ${counted(report.updated, 'shape')}.`);
  },
});
