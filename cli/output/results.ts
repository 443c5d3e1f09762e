// The results of `query`, for people and for spreadsheets.
import { GOOD_CLOSENESS, type Found, type SearchResult } from '../../index/query/index.js';
import { printCsv } from './csv.js';
import { counted, formatDistance, formatPercent, formatSize } from './format.js';
import { print } from './print.js';
import { printTable } from './table.js';

export type Answered = Found & { query: string };

/** A table shows this many metadata keys, and this much of a value. `--csv` and `--json` have all. */
const SHOWN_KEYS = 4;
const SHOWN_LENGTH = 30;

const isPoor = ({ closeness }: SearchResult): boolean => closeness !== null && closeness < GOOD_CLOSENESS;

const keysOf = (results: SearchResult[]): string[] => [
  ...new Set(results.flatMap(({ metadata }) => Object.keys(metadata ?? {}))),
];

function valueOf({ metadata }: SearchResult, key: string): string {
  const value = metadata && Object.hasOwn(metadata, key) ? (metadata[key] ?? '') : '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function sizeOf({ extents, unit }: Pick<SearchResult, 'extents' | 'unit'>): string {
  return extents ? formatSize(extents, unit ?? undefined) : '';
}

function notesOn({ copies = [], otherUnits }: SearchResult): string {
  const notes = [
    copies.length > 0 && `+${counted(copies.length, 'copy', 'copies')}`,
    otherUnits && 'probably other units',
  ];
  return notes.filter(Boolean).join(', ');
}

function printRanking(results: SearchResult[]): void {
  const shortened = (text: string): string =>
    text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH - 3)}...` : text;
  type Column = [header: string, cell: (result: SearchResult, row: number) => string];
  const all: Column[] = [
    ['#', (_, row) => String(row + 1)],
    ['distance', ({ distance }) => formatDistance(distance)],
    // Rounded down, so that a poor match never shows 50% and only the same shape shows 100%.
    [
      'closeness',
      ({ closeness }) =>
        closeness === null ? '-' : formatPercent(Math.floor(100 * closeness + 1e-9) / 100, 0),
    ],
    ['size', sizeOf],
    ['id', ({ id }) => id],
    ...keysOf(results)
      .slice(0, SHOWN_KEYS)
      .map((key): Column => [key, (result) => shortened(valueOf(result, key))]),
    ['', notesOn],
  ];
  const columns = all.filter(([, cell]) => results.some(cell));
  const rows = results.map((result, row) => columns.map(([, cell]) => cell(result, row)));
  printTable(rows, { header: columns.map(([header]) => header), align: 'rrr', indent: 2 });
}

export function printResults(answers: Answered[]): void {
  answers.forEach((answer, i) => {
    const { query, results } = answer;
    if (i > 0) print('');
    print(answer.extents ? `${query} (${sizeOf(answer)})` : query);
    if (results.length === 0) return print('  No shape found.');
    printRanking(results);
    if (results.every(isPoor))
      print('  No good match: shapes in this collection usually have a nearer neighbour.');
  });
}

export function printResultsCsv(answers: Answered[]): Promise<void> {
  const keys = keysOf(answers.flatMap(({ results }) => results));
  const header = [
    'query',
    'rank',
    'id',
    'distance',
    'closeness',
    'length',
    'width',
    'height',
    'unit',
    'copies',
    'note',
  ];
  const rows = answers.flatMap(({ query, results }) =>
    results.map((result, row) => {
      const { id, distance, closeness, extents, unit, copies } = result;
      const size = extents?.map((extent) => Number(extent.toPrecision(7))) ?? [null, null, null];
      const fields = [
        query,
        row + 1,
        id,
        distance,
        closeness,
        ...size,
        unit,
        copies?.join(' | '),
        notesOn(result),
      ];
      return [...fields, ...keys.map((key) => valueOf(result, key))];
    }),
  );
  return printCsv([
    [...header, ...keys.map((key) => (header.includes(key) ? `metadata.${key}` : key))],
    ...rows,
  ]);
}
