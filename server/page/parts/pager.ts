import { current, go, queryOf } from '../address.js';
import { h, type Child } from '../dom.js';
import { formatCount } from '../format.js';

/** The page that the address asks for, counted from 1. */
const currentPage = (): number => Math.max(1, Math.floor(Number(current().page)) || 1);
const pageHref = (page: number): string => queryOf({ ...current(), page: page === 1 ? undefined : page });

export const rangeOf = (limit: number): { offset: number; limit: number } => ({
  offset: (currentPage() - 1) * limit,
  limit,
});

export function pager(total: number, limit: number): Child {
  const [page, last] = [currentPage(), Math.max(1, Math.ceil(total / limit))];
  if (page === 1 && last === 1) return null;
  const link = (label: string, to: number): HTMLElement =>
    h('a', { class: 'button', href: to >= 1 && to <= last && pageHref(to) }, label);
  const number = h('input', { type: 'number', min: 1, max: last, value: page, 'aria-label': 'Page' });
  const submit = (event: Event): void => {
    event.preventDefault();
    go(pageHref(number.valueAsNumber));
  };
  return h(
    'nav',
    { class: 'pager', 'aria-label': 'Pages' },
    link('Previous', Math.min(page - 1, last)),
    h('form', { submit }, number, `of ${formatCount(last)}`),
    link('Next', page + 1),
  );
}
