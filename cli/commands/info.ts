import { defineCommand } from '../command.js';
import { formatBytes, formatCount, formatMatching } from '../output/format.js';
import { printJson } from '../output/print.js';
import { printTable } from '../output/table.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'info <index>',
  summary: 'Show what an index holds',
  positionals: { index: 'The index directory' },
  examples: [['info parts.index', 'Show the number of shapes, the profile and the size on disk']],

  async run({ index: path, json }) {
    const info = await withIndex(path, 'read', (index) => index.info());
    if (json) return printJson(info);
    printTable([
      ['Index', info.path],
      ['Shapes', formatCount(info.count)],
      ['Profile', `${info.profile} (recipe ${info.recipe})`],
      ['Defaults', formatMatching(info.defaults)],
      ['On disk', `${formatBytes(info.bytes)} (format ${info.format})`],
    ]);
  },
});
