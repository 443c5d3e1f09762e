import { OctomatchError } from '../../engine/errors.js';
import { parseFilter, type Answer, type Query } from '../../index/query/index.js';
import type { ShapeIndex } from '../../index/shape-index.js';
import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { flag, number, repeated, text, usageError } from '../option.js';
import { printJson } from '../output/print.js';
import { printResults, printResultsCsv, type Answered } from '../output/results.js';
import { CSV, K, MATCHING, RECALL, UNIT } from '../shared-options.js';
import { withIndex } from '../with-index.js';

export default defineCommand({
  usage: 'query <index> [files..]',
  summary: 'Find the shapes most like a model',
  details:
    'Closeness is 100% for the same shape, and 0% for shapes as unlike as two drawn from the collection at ' +
    'random. Below 50% is a poor match.',
  positionals: { index: 'The index directory', files: 'Model files, which need not be in the index' },
  options: {
    id: repeated(
      text(
        'A shape of the index, by its id, its path or the ending of its id; it is left out of its results',
      ),
    ),
    ...K,
    exact: flag('Always find the true nearest, more slowly', { conflicts: 'recall' }),
    ...RECALL,
    rerank: flag("Order the results by the collection's own neighbourhoods"),
    ...MATCHING,
    'max-distance': number('Leave out results that are farther', { min: 0 }),
    'fold-copies': flag('Show identical copies as one result'),
    match: repeated(
      text("Only paths that match a pattern, such as 'brackets/*.stl', or do not match '!old'"),
    ),
    'size-within': text("Only shapes whose dimensions are within this share of the query's, such as 5%"),
    where: repeated(text("Only shapes whose metadata passes, such as material=steel or 'mass<2.5'")),
    ...UNIT,
    ...CSV,
  },
  examples: [
    ['query parts.index bracket.stl', 'The 10 shapes most like a file'],
    ['query parts.index --id bracket-07.stl -k 5', 'The 5 most like a shape of the index'],
    ['query parts.index new.step --size-within 5%', 'Check whether a part exists at this size'],
  ],

  async run({ index: path, files, id: ids = [], json, csv, match, where, sizeWithin, ...rest }, job) {
    const names = [...files, ...ids];
    if (names.length === 0) throw usageError('there is nothing to search with; expected a file or --id');
    // Starting a worker costs more than one extraction.
    const options = {
      ...rest,
      ...job,
      ...parseFilter({ match, where, sizeWithin }),
      inProcess: files.length <= 1,
    };
    const answers = await withIndex(path, 'read', async (index) => {
      const asked: (Query | Failed)[] = [
        ...files.map((file) => ({ path: file })),
        ...ids.map((id) => byId(index, id)),
      ];
      const found = (await index.searchMany(asked.filter(isQuery), options)).values();
      return asked.map((query): Answer => (isQuery(query) ? found.next().value! : query));
    });

    if (names.length === 1 && answers[0].error) throw answers[0].error;
    const answered: Answered[] = [];
    answers.forEach(({ error, ...answer }, i) => {
      const query = names[i];
      if (error) reportSkipped([{ path: query, reason: error.message.replace(`${query}: `, '') }]);
      else answered.push({ query, ...answer } as Answered);
    });
    if (answered.length === 0) throw new OctomatchError(answers[0].error!.code, 'no query could be answered');
    if (json) answered.forEach(printJson);
    else if (csv) await printResultsCsv(answered);
    else printResults(answered);
  },
});

type Failed = { error: OctomatchError };

const isQuery = (asked: Query | Failed): asked is Query => !('error' in asked);

function byId(index: ShapeIndex, typed: string): Query | Failed {
  try {
    return { id: index.resolveId(typed) };
  } catch (error) {
    if (error instanceof OctomatchError) return { error };
    throw error;
  }
}
