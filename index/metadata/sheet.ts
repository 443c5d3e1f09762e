// A table as spreadsheets save it: any of the usual separators, a title above the header, and empty rows.
import { readFile } from 'node:fs/promises';
import { parse, type Options } from 'csv-parse/sync';
import { messageOf } from '../../engine/errors.js';
import { fileError } from '../../engine/file-errors.js';
import { quote } from '../../engine/formats/reader.js';
import { quantile } from '../../engine/quantile.js';
import { invalid } from '../exchange/files.js';
import { badArgument } from '../query/arguments.js';
import { comparable } from '../query/conditions.js';

export interface Row {
  /** Where the row ends in the file, from 1. */
  line: number;
  /** Trimmed, and without empty ones at the end. */
  cells: string[];
}

export interface Sheet {
  header: string[];
  rows: Row[];
}

/** Where two fit equally well the earlier wins, since commas are also found in numbers and names. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 50;
/** How .xlsx and .ods files begin, and .xls files. */
const WORKBOOKS = ['504b0304', 'd0cf11e0'];

function rowsOf(input: Buffer | string, delimiter: string, more: Options = {}): Row[] {
  const rows: Row[] = [];
  parse(input, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    bom: true,
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    on_record(record: string[], { lines }) {
      const cells = record.map((cell) => cell.trim());
      while (cells.at(-1) === '') cells.pop();
      if (cells.length > 0) rows.push({ line: lines, cells });
      return record;
    },
    ...more,
  });
  return rows;
}

/** How many of the first rows it splits. A mark that only the values hold leaves the header whole. */
function fitOf(input: Buffer | string, delimiter: string): number {
  const rows = rowsOf(input, delimiter, { to: SAMPLED_ROWS, skip_records_with_error: true });
  return rows.filter(({ cells }) => cells.length > 1).length;
}

function decode(bytes: Buffer, encoding: string): string {
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    throw badArgument('the encoding', encoding, 'a name such as windows-1252 or shift_jis');
  }
}

/** Reads a file in UTF-8 or UTF-16, or in `encoding`. */
export async function readSheet(path: string, encoding?: string): Promise<Sheet> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileError(error, 'read', path)));
  const input = encoding === undefined ? bytes : decode(bytes, encoding);
  if (WORKBOOKS.includes(bytes.toString('hex', 0, 4))) {
    throw invalid(path, 'it is a workbook; save the sheet as CSV UTF-8');
  }
  let rows: Row[];
  try {
    const fits = SEPARATORS.map((separator) => fitOf(input, separator));
    rows = rowsOf(input, SEPARATORS[fits.indexOf(Math.max(...fits))]);
  } catch (error) {
    throw invalid(path, messageOf(error));
  }
  const garbled = rows.find(({ cells }) =>
    cells.some((cell) => cell.includes('\uFFFD') || cell.includes('\0')),
  );
  if (garbled) {
    const fix = 'save it as CSV UTF-8, or name its encoding, such as windows-1252';
    throw invalid(path, `line ${garbled.line} is not ${encoding ?? 'UTF-8'} text; ${fix}`);
  }
  return splitHeader(path, rows);
}

function splitHeader(path: string, all: Row[]): Sheet {
  // A title is narrower than the table below it.
  const widths = all.map(({ cells }) => cells.length);
  const usual = Math.max(2, quantile(widths, 0.5));
  const at = all.findIndex(({ cells }) => cells.length >= usual && cells.filter(Boolean).length > 1);
  if (at < 0)
    throw invalid(path, 'it has no table; expected a header, a column of file names and one of values');
  const header = all[at].cells;
  const keys = header.map(comparable);
  const repeated = header.find((_, i) => keys[i] !== '' && keys.indexOf(keys[i]) < i);
  if (repeated) throw invalid(path, `the header on line ${all[at].line} has ${quote(repeated)} twice`);
  const rows = all.slice(at + 1).filter(({ cells }) => cells.some((cell, i) => cell !== header[i]));
  return { header, rows };
}
