export { BENCH_DEFAULTS, benchIndex, type BenchOptions, type BenchReport } from './bench.js';
export type { Measurement } from './measure.js';
