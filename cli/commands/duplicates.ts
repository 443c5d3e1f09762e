import { OctomatchError } from '../../engine/errors.js';
import {
  findDuplicates,
  type DuplicateFile,
  type DuplicateGroup,
  type DuplicateMember,
  type DuplicateReport,
} from '../../index/duplicates/index.js';
import type { ShapeIndex } from '../../index/shape-index.js';
import { defineCommand } from '../command.js';
import { reportSkipped } from '../exit.js';
import { formatShare, TOLERANCE } from '../matches.js';
import { flag, text } from '../option.js';
import { printCsv, type Field } from '../output/csv.js';
import { counted, formatBytes, formatCount, formatNumber } from '../output/format.js';
import { print, printJson, warn } from '../output/print.js';
import { printTable } from '../output/table.js';
import { CSV, WORKERS } from '../shared-options.js';
import { withIndex } from '../with-index.js';

const TROUBLES = { missing: 'missing on disk', changed: 'changed on disk', 'no file': 'has no file' };
const CSV_HEADER = [
  'group',
  'id',
  'match',
  'deviation',
  'scale',
  'mirrored',
  'status',
  'bytes',
  'against',
  'keep',
  'copyOf',
];

export default defineCommand({
  usage: 'duplicates <index>',
  summary: 'Find the files that hold the same geometry',
  details:
    'Each group names one file to keep, and each member was measured against it. "same bytes" and "identical" ' +
    'are the same surface. A "near" member may be a new tessellation or a small design change: look before you ' +
    'delete it. No file is deleted or moved.',
  positionals: { index: 'The index directory' },
  options: {
    ...TOLERANCE,
    mirrored: flag('Include mirror images'),
    scaled: flag('Include copies of another size'),
    against: text('Find only what is also in this other index, whose files are the ones to keep'),
    ...WORKERS,
    ...CSV,
  },
  examples: [
    ['duplicates prints.index', 'List the groups'],
    [
      'duplicates train.index --against test.index --scaled --mirrored --csv',
      'List the leaks between two splits',
    ],
  ],

  async run({ index: path, against: otherPath, json, csv, ...options }, job) {
    const report = await preferringToWrite(path, (index) => {
      const find = (against?: ShapeIndex): Promise<DuplicateReport> =>
        findDuplicates(index, { ...options, ...job, against });
      return otherPath ? withIndex(otherPath, 'read', find) : find();
    });
    reportLeftOut(report);
    if (json) printJson(report);
    else if (csv) await printCsv([CSV_HEADER, ...report.groups.flatMap(csvRows)]);
    else printGroups(report);
  },
});

/** An index that cannot be written serves too. It only keeps no confirmations. */
async function preferringToWrite<T>(path: string, use: (index: ShapeIndex) => Promise<T>): Promise<T> {
  try {
    return await withIndex(path, 'write', use);
  } catch (error) {
    const unwritable = ['UNWRITABLE_FILE', 'INDEX_READ_ONLY', 'NETWORK_FILESYSTEM', 'DISK_FULL'];
    if (!(error instanceof OctomatchError && unwritable.includes(error.code))) throw error;
    return withIndex(path, 'read', use);
  }
}

function reportLeftOut({ unconfirmed, sameFiles, withoutGeometry }: DuplicateReport): void {
  reportSkipped(
    unconfirmed.map(({ id, status, like }) => ({
      path: id,
      reason: `${TROUBLES[status as keyof typeof TROUBLES]}, so it could not be measured against ${like}`,
    })),
  );
  for (const { id, sameAs } of sameFiles) {
    warn(
      id === sameAs ? `${id} is one file in both indexes` : `${id} is the same file as ${sameAs}, not a copy`,
    );
  }
  if (withoutGeometry > 0)
    warn(`${counted(withoutGeometry, 'shape')} came as signatures, with no geometry to compare`);
}

function csvRows({ keep, members }: DuplicateGroup, number: number): Field[][] {
  const kept = { ...keep, match: 'keep', deviation: 0, scale: 1, mirrored: false, copyOf: undefined };
  return [kept, ...members].map(
    ({ id, match, deviation, scale, mirrored, status, bytes, against = false, copyOf }) => [
      number + 1,
      id,
      match,
      deviation,
      scale,
      mirrored,
      status,
      bytes,
      against,
      keep.id,
      copyOf,
    ],
  );
}

function nameOf({ id, status, against }: DuplicateFile, more: (string | false | undefined)[] = []): string {
  const notes = [status !== 'current' && TROUBLES[status], against && 'in the other index', ...more].filter(
    Boolean,
  );
  return notes.length > 0 ? `${id}  (${notes.join('; ')})` : id;
}

function memberRow(member: DuplicateMember): string[] {
  const { match, deviation, scale, copyOf } = member;
  const notes = [
    scale !== 1 && `${formatNumber(scale)} times the size`,
    copyOf && `same triangles as ${copyOf}`,
  ];
  return ['', match, isSame(member) ? '' : formatShare(deviation), nameOf(member, notes)];
}

const isSame = ({ match }: DuplicateMember): boolean => match === 'same bytes' || match === 'identical';

function printGroups({ groups, shapes }: DuplicateReport): void {
  if (groups.length === 0) return print(`No duplicates among ${counted(shapes, 'shape')}.`);
  const rows = groups.flatMap(({ keep, members }, i) => [
    [`${i + 1}`, 'keep', '', nameOf(keep)],
    ...members.map(memberRow),
    [],
  ]);
  printTable(rows, { header: ['group', 'match', 'deviation', 'file'], align: 'rlr' });

  const members = groups.flatMap((group) => group.members);
  const spare = groups
    .filter(({ keep }) => keep.status === 'current')
    .flatMap((group) =>
      group.members.filter((member) => isSame(member) && member.status === 'current' && !member.against),
    );
  const bytes = spare.reduce((sum, member) => sum + member.bytes!, 0);
  print(`${counted(groups.length, 'group')} among ${counted(shapes, 'shape')}.`);
  print(
    `Files with the same surface as the one to keep: ${formatCount(spare.length)} (${formatBytes(bytes)}).`,
  );
  const others = members.filter((member) => !isSame(member)).length;
  if (others > 0)
    print(`Files that differ from it, and need a look before any is deleted: ${formatCount(others)}.`);
}
