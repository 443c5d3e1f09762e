import * as Plot from '@observablehq/plot';
import { drawSvg } from '../draw-svg.js';

export interface TradeOff {
  /** Points of one name make one line. */
  name: string;
  recall: number;
  /** The mean time of a query. */
  ms: number;
}

const LINE_HEIGHT = 16;

/** Recall against latency, as an SVG image. */
export function tradeOffSvg(points: TradeOff[], title: string): string {
  const sorted = points.toSorted((a, b) => a.ms - b.ms);
  const names = [...new Set(points.map(({ name }) => name))];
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
      // The curves rise to the left, so this corner is free. Beside the lines, names would run into each other.
      ...names.map((name, i) =>
        Plot.text([{ name }], {
          text: 'name',
          fill: 'name',
          frameAnchor: 'bottom-right',
          dx: -8,
          dy: -LINE_HEIGHT * (names.length - i),
        }),
      ),
    ],
  });
}
