import { printLines } from './print.js';

export type Field = string | number | boolean | null | undefined;

/** Prints rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export async function printCsv(rows: readonly Field[][]): Promise<void> {
  const { stringify } = await import('csv-stringify/sync');
  // Semicolons are quoted too: where they are the list separator, one would start a new cell.
  const options = { escape_formulas: true, eof: false, quoted_match: /;/, cast: { boolean: String } };
  printLines(rows.map((row) => stringify([row], options)));
}
