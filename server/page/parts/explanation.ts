import type { Comparison } from '../../schemas/compare.js';
import { h } from '../dom.js';
import { formatDistance, formatMeasure, formatShare, sentence } from '../format.js';
import { facts } from './facts.js';

/** They differ in lightness as well as hue, and none is near the grey. */
const COLOURS = ['#4a86d9', '#f0883e', '#2fae8f', '#e8c84a', '#c565b4', '#6fcbee', '#e05561', '#a3c44c'];
const GREY = '#aeb2b9';

type Pair = Comparison['pairs'][number];

/** A pair goes by its first fragment, so that the first model keeps its colours as the settings change. */
const colourOf = ({ a, kept }: Pair): string => (kept ? COLOURS[a] : GREY);

/** The colour of each fragment of one model. */
export function coloursOf({ pairs }: Comparison, side: 'a' | 'b'): string[] {
  const colours = COLOURS.map(() => GREY);
  for (const pair of pairs) colours[pair[side]] = colourOf(pair);
  return colours;
}

export function pairList({ pairs }: Comparison): HTMLElement {
  const worst = Math.max(...pairs.map(({ distance }) => distance));
  const rows = pairs.map((pair) => {
    const row = h(
      'li',
      { class: pair.kept ? 'kept' : 'dropped' },
      h('span', { class: 'octants' }, `${pair.a} ↔ ${pair.b}`),
      h('span', { class: 'length' }),
      h('span', {}, formatDistance(pair.distance), !pair.kept && ' dropped'),
    );
    row.style.setProperty('--colour', colourOf(pair));
    row.style.setProperty('--share', `${(100 * pair.distance) / (worst || 1)}%`);
    return row;
  });
  return h('ul', { class: 'pairs' }, ...rows);
}

export function terms({ distance, global, local, localWeight }: Comparison): HTMLElement[] {
  return [
    h('p', { class: 'total' }, formatDistance(distance)),
    facts([
      ['Whole shape', formatDistance(global)],
      ['Fragments', `${formatDistance(local)} × ${localWeight}`],
    ]),
  ];
}

export function fitFacts({ sizeRatio, alignment }: Comparison): HTMLElement {
  return facts([
    ['Size ratio', sizeRatio ? formatMeasure(sizeRatio) : undefined],
    [
      alignment && alignment.scale !== 1 ? 'Worst gap at equal size' : 'Worst gap',
      alignment ? `${formatShare(alignment.deviation)} of diagonal` : undefined,
    ],
    ['Geometry', alignment ? sentence(alignment.match ?? 'different') : 'Not measured'],
  ]);
}
