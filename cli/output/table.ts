import { createRequire } from 'node:module';
import type stringWidth from 'string-width';
import { printLines } from './print.js';
import { printable } from './printable.js';

export type Cell = string | number | undefined;

export interface TableOptions {
  header?: string[];
  /** A letter a column: `l` for left or `r` for right. Columns without one are on the left. */
  align?: string;
  indent?: number;
}

let measure: typeof stringWidth | undefined;

/** Terminal columns. Loading the Unicode rules takes longer than a search, so ASCII does without. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  measure ??= createRequire(import.meta.url)('string-width').default as typeof stringWidth;
  return measure(text);
}

/** Prints rows in aligned columns. */
export function printTable(
  rows: readonly Cell[][],
  { header, align = '', indent = 0 }: TableOptions = {},
): void {
  const texts = (header ? [header, ...rows] : rows).map((row) =>
    row.map((cell) => printable(`${cell ?? ''}`)),
  );
  const widths = texts.map((row) => row.map(widthOf));
  const columns: number[] = [];
  for (const row of widths) row.forEach((width, x) => (columns[x] = Math.max(columns[x] ?? 0, width)));

  printLines(
    texts.map((row, y) => {
      const cells = row.map((text, x) => {
        const padding = ' '.repeat(columns[x] - widths[y][x]);
        return align[x] === 'r' ? padding + text : text + padding;
      });
      return (' '.repeat(indent) + cells.join('  ')).trimEnd();
    }),
  );
}
