// Spreadsheets save numbers as their owner's locale shows them. One cell may be ambiguous, as 1,234 is, so a column
// is rewritten only if its cells leave just one reading.

interface Spelling {
  pattern: RegExp;
  plain(text: string): string;
}

const SPELLINGS: Spelling[] = [
  {
    pattern: /^[-+]?([1-9]\d{0,2}([,'’\s]\d{3})+|\d+)(\.\d+)?(e[-+]?\d+)?$/i,
    plain: (text) => text.replace(/[,'’\s]/g, ''),
  },
  {
    pattern: /^[-+]?([1-9]\d{0,2}([.\s]\d{3})+|\d+)(,\d+)?(e[-+]?\d+)?$/i,
    plain: (text) => text.replace(/[.\s]/g, '').replace(',', '.'),
  },
];

/** Gives the function that writes a column's numbers with a decimal point and no grouping. */
export function plainNumbers(column: string[]): (cell: string) => string {
  const numbers = column.filter((cell) => /\d/.test(cell));
  const fitting = SPELLINGS.filter(({ pattern }) => numbers.every((cell) => pattern.test(cell)));
  return (cell) => (fitting.length === 1 && /\d/.test(cell) ? fitting[0].plain(cell) : cell);
}
