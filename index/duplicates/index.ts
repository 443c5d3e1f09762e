export { MATCH_DEFAULTS, type MatchOptions, type Verdict } from '../../engine/geometry/alignment/verdict.js';
export { findDuplicates } from './find-duplicates.js';
export type * from './types.js';
