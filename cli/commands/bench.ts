import { BENCH_DEFAULTS, benchIndex, type BenchReport, type Measurement } from '../../index/bench/index.js';
import { defineCommand } from '../command.js';
import { flag, integer, text, withDefault } from '../option.js';
import { formatCount, formatDuration } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { save } from '../output/save.js';
import { printTable } from '../output/table.js';
import { K, MATCHING, RECALL } from '../shared-options.js';
import { withIndex } from '../with-index.js';

function rowOf(
  name: string,
  { recall, p50Ms, p95Ms, p99Ms, qps, candidates, refined }: Measurement,
): string[] {
  return [
    name,
    recall.toFixed(4),
    ...[p50Ms, p95Ms, p99Ms].map(formatDuration),
    ...[qps, candidates, refined].map(formatCount),
  ];
}

function printReport(report: BenchReport): void {
  const swept = report.sweep?.map((point) => rowOf(`--recall ${point.target}`, point)) ?? [];
  printTable([rowOf('search', report), rowOf('--exact', report.exact), ...swept], {
    header: [
      `${formatCount(report.queries)} queries`,
      'Recall',
      'p50',
      'p95',
      'p99',
      'A second',
      'Candidates',
      'Refined',
    ],
    align: 'lrrrrrrr',
  });
  print('');
  const stages = Object.entries(report.stagesMs).map(([stage, ms]) => [
    stage,
    `${(1000 * ms).toFixed(1)} µs`,
  ]);
  printTable(stages, { header: ['Stage', 'Mean'], align: 'lr' });
}

export default defineCommand({
  usage: 'bench <index>',
  summary: 'Measure latency and recall on an index',
  details:
    'Searches with distinct shapes of the index on one thread, and checks the results against --exact.',
  positionals: { index: 'The index directory' },
  options: {
    ...K,
    ...MATCHING,
    ...RECALL,
    queries: withDefault(integer('How many shapes to search with', { min: 1 }), BENCH_DEFAULTS.queries),
    seed: withDefault(integer('Chooses the queries', { min: 0 }), BENCH_DEFAULTS.seed),
    'in-memory': flag("Keep all signatures in memory, as the library's inMemory does"),
    sweep: flag('Also try a range of recall targets, from few candidates to many'),
    plot: text('Sweep, and write recall against latency to this SVG file'),
  },
  examples: [
    ['bench parts.index --plot recall.svg', 'Measure the default search and the trade-off around it'],
  ],

  async run({ index: path, json, plot, sweep, inMemory, ...options }, job) {
    const report = await withIndex(path, inMemory ? 'memory' : 'read', (index) =>
      benchIndex(index, { ...options, ...job, sweep: sweep || plot !== undefined }),
    );
    if (json) printJson(report);
    else printReport(report);
    if (plot === undefined) return;
    const { tradeOffSvg } = await import('../../index/bench/chart.js');
    const points = report.sweep!.map(({ recall, qps }) => ({ name: 'Octomatch', recall, ms: 1000 / qps }));
    await save(plot, tradeOffSvg(points, `k = ${options.k}`));
  },
});
