// All that a view shows is in the address, so that it can be shared, reloaded and gone back to.

export type Values = Record<string, string | number | undefined>;

/** The query part of a URL, without the values that are empty. */
export function queryOf(values: Values): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** The values in the address: all of them, or those named. */
export function current(names?: string[]): Record<string, string | undefined> {
  const values = [...new URLSearchParams(location.search)];
  return Object.fromEntries(values.filter(([name]) => names?.includes(name) ?? true));
}

/** Changes the address without leaving the view. */
export function amend(changes: Values): void {
  history.replaceState(history.state, '', queryOf({ ...current(), ...changes }));
}

/** Opens the view at another address. */
export function go(href: string): void {
  history.replaceState({ scrollY }, '');
  history.pushState(null, '', href);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** What says which shape is the query: one in the index, or an upload. */
export const SUBJECT = ['id', 'upload'];
export const MATCHING = ['parts', 'localWeight'];
export const FILTERS = ['match', 'sizeWithin', 'where'];
/** What stays in the address from one search to the next. */
export const SETTINGS = [...MATCHING, 'k', 'rerank', 'foldCopies', ...FILTERS];

export const searchHref = (subject: Values): string => queryOf({ ...subject, ...current(SETTINGS) });
export const compareHref = (subject: Values, other: string): string =>
  searchHref({ ...subject, with: other });
