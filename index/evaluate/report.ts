import { MEASURE_NAMES, MEASURE_TITLES, type RetrievalMeasures } from '../../engine/evaluation/measures.js';
import type { Matching } from '../../engine/profile.js';
import type { Curve } from './charts.js';
import type { Evaluation } from './evaluate.js';

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f24; background: white; max-width: 1100px; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0 } h2 { font-size: 1.15em; margin: 1.6em 0 0.3em }
p { color: #555d66; margin: 0.3em 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.25em 0.9em; text-align: right; border-bottom: 1px solid #e2e5e9 }
th:first-child, td:first-child { text-align: left; padding-left: 0; overflow-wrap: anywhere }
.charts { display: flex; flex-wrap: wrap; gap: 0 40px } .charts section { width: 520px; max-width: 100% }`;

const setting = ({ parts, localWeight }: Matching): string => `parts ${parts}, weight ${localWeight}`;
const percentages = (measures: RetrievalMeasures): string[] =>
  MEASURE_NAMES.map((name) => (100 * measures[name]).toFixed(1));

/** The rankings that an evaluation measured, the chosen one first. */
export function rankingsOf(evaluation: Evaluation): (Curve & { quality: RetrievalMeasures })[] {
  const { beforeRerank, sweep } = evaluation;
  return [
    ...(beforeRerank ? [{ name: 'Re-ranked', quality: evaluation }] : []),
    { name: `Distance: ${setting(evaluation)}`, quality: beforeRerank ?? evaluation },
    ...(sweep
      ? [
          { name: `Best flexible: ${setting(sweep.flexible)}`, quality: sweep.flexible },
          { name: `Best fixed: weight ${sweep.fixed.localWeight}`, quality: sweep.fixed },
          { name: 'Global only', quality: sweep.global },
        ]
      : []),
  ];
}

/**
 * An evaluation as one HTML page that needs no other file. It has the heatmap if the evaluation has a sweep.
 *
 * @example
 * await writeFile('report.html', await renderReport(await evaluateCollection('models', { sweep: true })));
 */
export async function renderReport(evaluation: Evaluation): Promise<string> {
  const [{ parseHTML }, charts] = await Promise.all([import('linkedom'), import('./charts.js')]);
  const { document } = parseHTML(
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Retrieval quality</title><style>${STYLE}</style></head><body></body></html>`,
  );
  // Strings go in as text nodes, so that no name can become markup.
  const element = (tag: string, ...children: (Node | string)[]): HTMLElement => {
    const made = document.createElement(tag);
    for (const child of children) made.append(child);
    return made;
  };
  const table = (header: string[], rows: string[][]): HTMLElement => {
    const row = (tag: string, cells: string[]): HTMLElement =>
      element('tr', ...cells.map((cell) => element(tag, cell)));
    return element(
      'table',
      element('thead', row('th', header)),
      element('tbody', ...rows.map((cells) => row('td', cells))),
    );
  };
  const chart = (title: string, caption: string, svg: string): HTMLElement =>
    element(
      'section',
      element('h2', title),
      element('p', caption),
      Object.assign(element('div'), { innerHTML: svg }),
    );

  const { profile, ids, queries, classes, sweep, skipped } = evaluation;
  const rankings = rankingsOf(evaluation);
  const figures = Object.assign(element('div'), { className: 'charts' });
  figures.append(
    chart(
      'Precision and recall',
      'The mean over all queries. Higher is better.',
      charts.precisionRecallSvg(rankings),
    ),
  );
  if (sweep) {
    figures.append(
      chart(
        'First tier by setting',
        'In %. The best fixed and flexible cells are framed.',
        charts.heatmapSvg(sweep),
      ),
    );
  }
  document.body.append(
    element('h1', 'Retrieval quality'),
    element(
      'p',
      `Profile ${profile.name}, ${ids.length} models, ${queries} queries in ${classes.length} classes. Figures are in %.`,
    ),
    table(
      ['Ranking', ...MEASURE_TITLES],
      rankings.map(({ name, quality }) => [name, ...percentages(quality)]),
    ),
    figures,
    element('h2', 'Classes'),
    element('p', 'Weakest first tier first.'),
    table(
      ['Class', 'Models', ...MEASURE_TITLES],
      classes
        .toSorted((a, b) => a.firstTier - b.firstTier)
        .map((each) => [each.name, `${each.queries}`, ...percentages(each)]),
    ),
  );
  if (skipped.length > 0) {
    document.body.append(
      element('h2', 'Left out'),
      element('ul', ...skipped.map(({ path, reason }) => element('li', `${path}: ${reason}`))),
    );
  }
  return document.toString();
}
