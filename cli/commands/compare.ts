import { compare, type Compared, type CompareOptions, type Comparison } from '../../index/compare/index.js';
import { defineCommand } from '../command.js';
import { formatShare, TOLERANCE } from '../matches.js';
import { flag, text } from '../option.js';
import { counted, formatDistance, formatNumber, formatSize } from '../output/format.js';
import { print, printJson } from '../output/print.js';
import { printTable } from '../output/table.js';
import { MATCHING, PROFILE, UNIT } from '../shared-options.js';

export default defineCommand({
  usage: 'compare <a> <b>',
  summary: 'Explain the distance between two models',
  details:
    'Shows the global and local terms, which octant matched which, the size ratio, the transform that lays b on a, ' +
    'and how far the two surfaces then lie apart.',
  positionals: { a: 'A model file, or an id with --index', b: 'Another' },
  options: {
    index: text('Take a and b as ids of this index, with its profile', { conflicts: ['profile', 'units'] }),
    ...PROFILE,
    ...MATCHING,
    ...UNIT,
    ...TOLERANCE,
    mirrored: flag('Let the transform mirror b even where the two do not match'),
    scaled: flag('Let the transform resize b even where the two do not match'),
  },
  examples: [
    ['compare bracket-v1.stl bracket-v2.step', 'See how two revisions differ'],
    ['compare --index parts.index bracket-01.stl bracket-02.stl', 'Compare two indexed shapes'],
  ],

  async run({ a, b, index: path, json, ...flags }) {
    const options: CompareOptions = { ...flags, inProcess: true };
    const comparison = path
      ? await (
          await import('../with-index.js')
        ).withIndex(path, 'read', (index) =>
          compare({ id: index.resolveId(a) }, { id: index.resolveId(b) }, { ...options, index }),
        )
      : await compare({ path: a }, { path: b }, options);
    if (json) return printJson(comparison);
    printTable([shapeRow('a', comparison.a), shapeRow('b', comparison.b)]);
    printDistance(comparison);
    printSurfaces(comparison);
  },
});

function shapeRow(label: string, { name, measures, status = 'current' }: Compared): string[] {
  const sizes = measures
    ? [formatSize(measures.extents, measures.unit ?? undefined), counted(measures.triangles, 'triangle')]
    : [];
  return [label, name!, ...sizes, status === 'current' ? '' : `(${status})`];
}

/** The signs of x, y and z in an octant of the pose. */
const octant = (number: number): string => [1, 2, 4].map((bit) => (number & bit ? '-' : '+')).join('');

function printDistance({ distance, global, local, localWeight, pairs, profile }: Comparison): void {
  const terms = `global ${formatDistance(global)} + ${localWeight} x local ${formatDistance(local)}`;
  print('', `Distance ${formatDistance(distance)} = ${terms} (profile ${profile})`);
  if (pairs.length === 0) return;
  print('');
  printTable(
    pairs.map(({ a, b, distance, kept }) => [
      `${a} ${octant(a)}`,
      `${b} ${octant(b)}`,
      formatDistance(distance),
      kept ? 'kept' : 'dropped',
    ]),
    { header: ['octant of a', 'octant of b', 'distance', ''], align: 'llr', indent: 2 },
  );
}

function printSurfaces({ sizeRatio, alignment, a }: Comparison): void {
  if (sizeRatio) print('', `Size: b is ${formatNumber(sizeRatio)} times a`);
  if (!alignment) return print('The surfaces cannot be aligned without both files as they were indexed.');
  const { match, deviation, distance, scale, mirrored, transform } = alignment;
  const amount = [formatNumber(distance, 3), a.measures?.unit ?? 'in the units of a'].join(' ');
  const steps = [
    'moved and turned',
    mirrored && 'mirrored',
    scale !== 1 && `scaled by ${formatNumber(scale)}`,
  ];
  print(
    `Surfaces: ${match ?? 'different'}; worst deviation ${formatShare(deviation)} of the diagonal (${amount})`,
    '',
    `Transform that lays b on a (${steps.filter(Boolean).join(', ')}):`,
  );
  printTable(
    transform.map((row) => row.map((value) => (Number(value.toFixed(6)) + 0).toFixed(6))),
    { align: 'rrrr', indent: 2 },
  );
}
