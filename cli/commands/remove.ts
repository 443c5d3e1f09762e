import { OctomatchError } from '../../engine/errors.js';
import type { ShapeIndex } from '../../index/shape-index.js';
import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { counted } from '../output/format.js';
import { print, printJson, printLines } from '../output/print.js';
import { withIndex } from '../with-index.js';

/** The id that was meant, or nothing if no shape fits. A name that fits several is an error. */
function findId(index: ShapeIndex, typed: string): string | undefined {
  try {
    return index.resolveId(typed);
  } catch (error) {
    if (error instanceof OctomatchError && error.code === 'NOT_FOUND') return undefined;
    throw error;
  }
}

export default defineCommand({
  usage: 'remove <index> <ids..>',
  summary: 'Remove shapes from an index',
  details: 'No model file is deleted. A file that is still in an indexed folder returns with the next build.',
  positionals: {
    index: 'The index directory',
    ids: 'For each shape, its id, the path of its file, or an ending that only its id has',
  },
  examples: [['remove parts.index models/old-bracket.stl', 'Forget one shape']],

  run: ({ index: path, ids: typed, json }, job) =>
    withIndex(path, 'write', async (index) => {
      const found = typed.map((name) => findId(index, name));
      const ids = await index.remove(
        found.filter((id) => id !== undefined),
        job,
      );
      const skipped = typed
        .filter((_, i) => !found[i])
        .map((path) => ({ path, reason: 'no shape has this id' }));
      reportSkipped(skipped);
      if (json) return printJson({ removed: ids.length, ids, count: index.count, skipped });
      printLines(ids);
      print(`Removed ${counted(ids.length, 'shape')}. The index holds ${counted(index.count, 'shape')}.`);
    }),
});
