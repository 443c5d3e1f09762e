import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { counted } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'remove <index> <ids..>',
  summary: 'Remove shapes from an index',
  details: 'No model file is deleted. A file that is still in an indexed folder returns with the next build.',
  positionals: { index: 'The index directory', ids: 'The ids of the shapes, as query prints them' },
  examples: [['remove parts.index models/old-bracket.stl', 'Forget one shape']],

  async run({ index: path, ids, json }) {
    const removed = new Set(await withIndex(path, 'write', (index) => index.remove(ids)));
    const skipped = [...new Set(ids)]
      .filter((id) => !removed.has(id))
      .map((id) => ({ path: id, reason: 'no shape has this id' }));
    reportSkipped(skipped);
    if (json) printJson({ removed: removed.size, skipped });
    else print(`Removed ${counted(removed.size, 'shape')}.`);
  },
});
