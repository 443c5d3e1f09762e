export type { Alignment } from '../../engine/geometry/alignment/verdict.js';
export {
  compare,
  type Compared,
  type CompareInput,
  type CompareOptions,
  type Comparison,
} from './compare.js';
