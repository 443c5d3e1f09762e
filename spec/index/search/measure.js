import { compareSignatures } from 'octomatch';
import { idOf } from '../../helpers/indexes.js';

/** The k nearest by a plain scan, with no bound and no filter. `signatures` may have holes. */
export function plainScan(profile, signatures, signature, { k = 10, ...matching } = {}) {
  return signatures
    .flatMap((other, i) => [
      { id: idOf(i), distance: compareSignatures(profile, signature, other, matching).distance },
    ])
    .sort((a, b) => a.distance - b.distance || (a.id < b.id ? -1 : 1))
    .slice(0, k);
}

export const bare = (results) => results.map(({ id, distance }) => ({ id, distance }));

/** The recall of default searches against exact ones, and the share of them that walked the graph. */
export async function measureRecall(index, queries, options = {}) {
  let [found, wanted, walked] = [0, 0, 0];
  for (const query of queries) {
    const exact = await index.search(query, { ...options, exact: true });
    const results = await index.search(query, options);
    walked += index.searcher.trace.usedGraph;
    wanted += exact.length;
    found += exact.filter(({ id }) => results.some((result) => result.id === id)).length;
  }
  return { recall: found / wanted, walked: walked / queries.length };
}
