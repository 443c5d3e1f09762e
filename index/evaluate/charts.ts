import * as Plot from '@observablehq/plot';
import type { Quality } from '../../engine/evaluation/quality.js';
import { drawSvg } from '../draw-svg.js';
import type { Sweep, SweepCell } from './sweep.js';

export interface Curve {
  name: string;
  quality: Pick<Quality, 'precisionRecall'>;
}

/** First tier by `parts` and `localWeight`, from black to green as in Schreck et al. The best cells are framed. */
export function heatmapSvg({ cells, fixed, flexible }: Sweep): string {
  const tiers = cells.map(({ firstTier }) => firstTier);
  const [low, high] = [Math.min(...tiers), Math.max(...tiers)];
  const shade = ({ firstTier }: SweepCell): number => (high > low ? (firstTier - low) / (high - low) : 1);
  const place = { x: 'parts', y: 'localWeight' };
  return drawSvg({
    ariaLabel: 'First tier by parts and local weight',
    padding: 0,
    x: { label: 'Parts', tickFormat: (parts: number) => (parts === 0 ? 'fixed' : `${parts}`) },
    y: { label: 'Local weight', reverse: true, tickFormat: '.1f' },
    marginLeft: 50,
    color: { type: 'linear', domain: [0, 1], range: ['black', '#2ee65c'] },
    marks: [
      Plot.cell(cells, { ...place, fill: shade, inset: 0.5 }),
      Plot.cell([fixed, flexible], { ...place, stroke: '#ffe000', strokeWidth: 3 }),
      Plot.text(cells, {
        ...place,
        text: ({ firstTier }: SweepCell) => (100 * firstTier).toFixed(1),
        fill: (cell: SweepCell) => (shade(cell) > 0.6 ? 'black' : 'white'),
      }),
    ],
  });
}

/** Precision against recall, one line for each curve. */
export function precisionRecallSvg(curves: Curve[]): string {
  const points = curves.flatMap(({ name, quality }) =>
    quality.precisionRecall.map((point) => ({ name, ...point })),
  );
  const line = { x: 'recall', y: 'precision' };
  // Plot's own legend is HTML, which an SVG file cannot hold. This one takes the corner that the curves leave free.
  const high = points.some(({ recall, precision }) => recall >= 0.5 && precision > 0.7);
  const row = (_: Curve, i: number): number => (high ? 0.045 * (curves.length - i) : 0.97 - 0.045 * i);
  const legend = { x: high ? 0.04 : 0.52, y: row };
  return drawSvg({
    ariaLabel: 'Precision against recall',
    x: { label: 'Recall', domain: [0, 1], grid: true },
    y: { label: 'Precision', domain: [0, 1], grid: true },
    color: { domain: curves.map(({ name }) => name) },
    marks: [
      Plot.line(points, { ...line, stroke: 'name', strokeWidth: 2 }),
      Plot.dot(points, { ...line, fill: 'name', r: 2.5 }),
      Plot.dot(curves, { ...legend, fill: 'name', r: 5 }),
      Plot.text(curves, { ...legend, text: 'name', textAnchor: 'start', dx: 10 }),
    ],
  });
}
