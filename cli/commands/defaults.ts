import { defineCommand } from '../command.js';
import { flag } from '../option.js';
import { formatMatching } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { MATCHING } from '../shared-options.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'defaults <index>',
  summary: 'Show or set how an index compares shapes',
  details:
    'Searches use these values unless they give their own. No model is read again. ' +
    'To find the best values for labelled models, run evaluate --sweep.',
  positionals: { index: 'The index directory' },
  options: {
    ...MATCHING,
    reset: flag("Return to the profile's own values", { conflicts: Object.keys(MATCHING) }),
  },
  examples: [
    ['defaults parts.index', 'Show the values'],
    ['defaults parts.index --parts 7 --local-weight 0.8', 'Change them'],
  ],

  async run({ index: path, parts, localWeight, reset, json }, job) {
    const changes = reset || parts !== undefined || localWeight !== undefined;
    const defaults = await withIndex(path, changes ? 'write' : 'read', async (index) => {
      if (changes) await index.setDefaults(reset ? index.profile : { parts, localWeight }, job);
      return index.defaults;
    });
    if (json) printJson(defaults);
    else print(formatMatching(defaults));
  },
});
