import { h } from '../dom.js';

export type Fact = [label: string, value: string | undefined];

/** A list of labelled values, without those that are unknown. */
export function facts(rows: Fact[]): HTMLElement {
  const known = rows.filter(([, value]) => value);
  return h(
    'dl',
    { class: 'facts' },
    ...known.flatMap(([label, value]) => [h('dt', {}, label), h('dd', {}, value)]),
  );
}
