import * as Plot from '@observablehq/plot';
import { drawSvg } from '../draw-svg.js';

export interface TradeOff {
  /** Points of one name make one line. */
  name: string;
  recall: number;
  /** The mean time of a query. */
  ms: number;
}

/** Recall against latency, as an SVG image. */
export function tradeOffSvg(points: TradeOff[], title: string): string {
  const sorted = points.toSorted((a, b) => a.ms - b.ms);
  const line = { x: 'ms', y: 'recall', stroke: 'name' };
  return drawSvg({
    ariaLabel: 'Recall against latency',
    height: 380,
    marginLeft: 50,
    marginRight: 30,
    x: { label: `Milliseconds a query: ${title}`, zero: true, grid: true },
    y: { label: 'Recall', grid: true },
    marks: [
      Plot.line(sorted, line),
      Plot.dot(sorted, { ...line, fill: 'name' }),
      Plot.text(
        sorted,
        Plot.selectFirst({
          x: 'ms',
          y: 'recall',
          fill: 'name',
          text: 'name',
          dx: 8,
          dy: -6,
          textAnchor: 'start',
        }),
      ),
    ],
  });
}
