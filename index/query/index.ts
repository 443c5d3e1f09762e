export { GOOD_CLOSENESS } from './closeness.js';
export { LIST_DEFAULTS, type ListOptions, type Page } from './names.js';
export { parseFilter, type FilterText } from './parse-filter.js';
export { SEARCH_DEFAULTS } from './settings.js';
export type * from './types.js';
