import type { Answer, Result } from '../../schemas/search.js';
import type { Details, Info } from '../../schemas/shapes.js';
import { compareHref, current, FILTERS, SETTINGS, SUBJECT } from '../address.js';
import { apiUrl, get, request } from '../api.js';
import { fill, h, type Child } from '../dom.js';
import { formatBytes, formatCount, formatDistance, formatSize, nameOf } from '../format.js';
import { card, folderLine, grid, thumbnail } from '../parts/card.js';
import { controls, matchingSliders, menu, textField, toggle } from '../parts/controls.js';
import { facts, type Fact } from '../parts/facts.js';
import { loader, notice } from '../parts/states.js';
import { setTitle, type View } from '../view.js';

const K = 20;

const isFiltered = (): boolean => Object.values(current(FILTERS)).some(Boolean);

function queryPanel({ id, measures, source, metadata = {} }: Details): HTMLElement {
  const attached = Object.entries(metadata).map(([key, value]): Fact => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return h(
    'section',
    { class: 'panel query', 'aria-label': 'Query' },
    thumbnail(current(SUBJECT)),
    h(
      'div',
      {},
      h('p', { class: 'name' }, nameOf(id)),
      folderLine(id),
      facts([
        ['Size', measures && formatSize(measures)],
        ['Triangles', measures && formatCount(measures.triangles)],
        ['File', source && formatBytes(source.bytes)],
        ...attached,
      ]),
    ),
  );
}

function settingsPanel(info: Info, signal: AbortSignal, reload: () => void): HTMLElement {
  const tolerances = ['1%', '5%', '10%', '25%'].map((share): [string, string] => [share, `Within ${share}`]);
  return h(
    'details',
    { class: 'panel', open: isFiltered() || matchMedia('(width > 760px)').matches },
    h('summary', {}, 'Matching and filters'),
    controls(
      signal,
      reload,
      ...matchingSliders(info),
      toggle('rerank', 'Re-rank by neighbourhood'),
      toggle('foldCopies', 'Fold identical copies'),
      textField('match', 'Path', 'brackets/*.stl'),
      textField('where', 'Metadata', 'material=steel; mass<3'),
      h(
        'div',
        { class: 'pair' },
        menu('sizeWithin', 'Size', [['', 'Any'], ...tolerances]),
        menu('k', 'Results', [
          ['', `${K}`],
          ['60', '60'],
          ['200', '200'],
        ]),
      ),
    ),
  );
}

function resultCard(result: Result, poor: boolean): HTMLElement {
  const { id, distance, closeness, copies = [] } = result;
  const percent = Math.round(100 * (closeness ?? 0));
  const bar = h('div', {
    class: poor ? 'closeness poor' : 'closeness',
    role: 'meter',
    'aria-label': 'Closeness',
    'aria-valuenow': percent,
    title: `Closeness ${percent}%: a ${poor ? 'poor' : 'good'} match for this collection`,
  });
  bar.style.setProperty('--share', `${percent}%`);
  return card(
    id,
    formatSize(result),
    copies.length > 0 &&
      h('span', { class: 'badge', title: copies.join('\n') }, `${copies.length + 1} copies`),
    h(
      'footer',
      {},
      h('span', { class: 'distance', title: 'Distance' }, formatDistance(distance)),
      closeness !== null && bar,
      h(
        'a',
        { href: compareHref(current(SUBJECT), id), 'aria-label': `Compare with ${nameOf(id)}` },
        'Compare',
      ),
    ),
  );
}

async function results({ goodCloseness }: Info, signal: AbortSignal): Promise<Child[]> {
  const { where = '', ...values } = current([...SUBJECT, ...SETTINGS]);
  const conditions = where.split(';').filter((condition) => condition.trim());
  const url =
    apiUrl('search', { k: K, ...values }) +
    conditions.map((condition) => `&where=${encodeURIComponent(condition.trim())}`).join('');
  const { results }: Answer = await (await request(url, { signal })).json();
  const isPoor = ({ closeness }: Result): boolean => closeness !== null && closeness < goodCloseness;
  if (results.length > 0) {
    return [
      results.every(isPoor) &&
        h(
          'p',
          { class: 'remark', role: 'status' },
          'Nothing here is close. These are only the least unlike.',
        ),
      grid(results.map((result) => resultCard(result, isPoor(result)))),
    ];
  }
  return [
    notice(
      'No matches',
      h('p', {}, isFiltered() ? 'No shape passes the filters.' : 'The index holds no other shape.'),
    ),
  ];
}

export const search: View = async ({ main, info, signal }) => {
  const details = await get<Details>('shape', current(SUBJECT), signal);
  const list = h('div');
  const reload = loader(list, signal, (signal) => results(info, signal));
  setTitle(nameOf(details.id));
  fill(
    main,
    h(
      'div',
      { class: 'split' },
      h('aside', {}, queryPanel(details), settingsPanel(info, signal, reload)),
      h(
        'section',
        {},
        h(
          'div',
          { class: 'heading' },
          h('h1', {}, `Shapes like ${nameOf(details.id)}`),
          h('p', {}, `among ${formatCount(info.count)}, best first`),
        ),
        list,
      ),
    ),
  );
  await reload();
};
