export type { RetrievalMeasures } from '../../engine/evaluation/measures.js';
export type { Quality } from '../../engine/evaluation/quality.js';
export { MAX_EVALUATED } from './classes.js';
export { evaluateCollection, type EvaluateOptions, type Evaluation } from './evaluate.js';
export { renderReport } from './report.js';
export type { Sweep, SweepCell } from './sweep.js';
