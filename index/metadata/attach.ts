import type { OctomatchError } from '../../engine/errors.js';
import { quote } from '../../engine/formats/reader.js';
import { invalid } from '../exchange/files.js';
import { badArgument, checkFlag, checkIndex, checkText } from '../query/arguments.js';
import { comparable } from '../query/conditions.js';
import { ambiguous } from '../query/endings.js';
import type { ShapeIndex } from '../shape-index.js';
import { Locator } from './locator.js';
import { plainNumbers } from './numbers.js';
import { checkMetadata } from './set-metadata.js';
import type { Row, Sheet } from './sheet.js';

export interface AttachOptions {
  /** The header of the column that names the shapes. By default, it is the column that names the most. */
  idColumn?: string;
  /** Drops what the listed shapes had. By default, keys that the file lacks or leaves blank are kept. */
  replace?: boolean;
  /** For a file that is neither UTF-8 nor UTF-16, such as `windows-1252`. */
  encoding?: string;
}

export interface AttachReport {
  /** How many shapes the file gave metadata to. */
  updated: number;
  idColumn: string;
  keys: string[];
  skipped: { line: number; name: string; reason: string }[];
}

/** Such a header settles it when other columns name shapes too, as `replaces` would. */
const ID_HEADER = /^(id|path|file|file[ _-]?(name|path))$/i;
const SAMPLED_ROWS = 2000;

/**
 * Attaches each row of a CSV file to the shape that it names, under the keys in the header, in one transaction.
 * A row names its shape by id, by path, or by file name with or without the extension.
 *
 * @example
 * const { updated, skipped } = await attachMetadata(index, 'parts.csv');
 */
export async function attachMetadata(
  index: ShapeIndex,
  path: string,
  options: AttachOptions = {},
): Promise<AttachReport> {
  checkIndex('the index', index);
  const replace = checkFlag('replace', options.replace);
  const { readSheet } = await import('./sheet.js');
  const sheet = await readSheet(checkText('the path', path), options.encoding);
  const { store } = index;
  return store.write((writer) => {
    const locator = new Locator(store, path);
    const column = idColumnOf(path, sheet, locator, options.idColumn);
    const { values, keys, skipped } = collect(sheet, column, locator);
    for (const [id, given] of values) {
      const entry = store.entry(store.slotOf(id)!);
      // A header whose letter case has changed still replaces its old value.
      const known = replace ? [] : Object.entries(entry.metadata ?? {});
      const byKey = new Map([...known, ...given].map((pair) => [comparable(pair[0]), pair]));
      const merged = Object.fromEntries(byKey.values());
      writer.update(id, {
        ...entry,
        metadata: Object.keys(merged).length > 0 ? checkMetadata(merged) : undefined,
      });
    }
    return { updated: values.size, idColumn: sheet.header[column], keys, skipped };
  });
}

function idColumnOf(path: string, { header, rows }: Sheet, locator: Locator, chosen?: string): number {
  const names = (cell: string = ''): boolean => locator.candidates(cell).length > 0;
  let column = header.findIndex((name) => name.toLowerCase() === String(chosen).toLowerCase());
  if (chosen === undefined) {
    const step = Math.ceil(rows.length / SAMPLED_ROWS);
    const sampled = rows.filter((_, i) => i % step === 0);
    const counts = header.map((_, i) => sampled.filter(({ cells }) => names(cells[i])).length);
    column = header.findIndex((name, i) => counts[i] > 0 && ID_HEADER.test(name));
    if (column < 0) column = counts.indexOf(Math.max(...counts));
    if (counts[column] === 0)
      throw invalid(path, 'no column names a shape of the index; expected file names or ids');
  } else if (column < 0) throw noSuchColumn(chosen, header);
  if (names(header[column]) && !ID_HEADER.test(header[column]) && chosen === undefined) {
    throw invalid(path, `its first row names the shape ${quote(header[column], 100)}; expected a header`);
  }
  return column;
}

function noSuchColumn(chosen: string, header: string[]): OctomatchError {
  return badArgument('the id column', chosen, `one of ${header.map((name) => quote(name)).join(', ')}`);
}

interface Collected extends Pick<AttachReport, 'keys' | 'skipped'> {
  values: Map<string, Map<string, string>>;
}

function collect({ header, rows }: Sheet, idColumn: number, locator: Locator): Collected {
  const columns = header
    .map((key, at) => ({ key, at, plain: plainNumbers(rows.map(({ cells }) => cells[at] ?? '')) }))
    .filter(({ key, at }) => key !== '' && at !== idColumn);
  const values: Collected['values'] = new Map();

  /** Gives the reason if the row cannot be used. */
  const take = ({ cells }: Row, name: string): string | undefined => {
    if (cells.length > header.length) return `it has ${cells.length} cells; the header has ${header.length}`;
    const ids = locator.candidates(name);
    if (ids.length === 0) return 'no shape has this name';
    if (ids.length > 1) return ambiguous(name, ids).message;
    const given = columns
      .filter(({ at }) => cells[at])
      .map(({ key, at, plain }) => [key, plain(cells[at])] as const);
    const known = values.get(ids[0]) ?? new Map<string, string>();
    const clash = given.find(([key, value]) => (known.get(key) ?? value) !== value);
    if (clash) return `an earlier row gives this shape another ${quote(clash[0])}`;
    values.set(ids[0], new Map([...known, ...given]));
  };

  const skipped = rows.flatMap((row) => {
    const name = row.cells[idColumn] ?? '';
    const reason = take(row, name);
    return reason ? [{ line: row.line, name, reason }] : [];
  });
  return { values, keys: columns.map(({ key }) => key), skipped };
}
