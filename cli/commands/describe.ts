import { FRAGMENTS, type Segment } from '../../engine/profile.js';
import { signatureValues } from '../../engine/signature.js';
import { extractInProcess } from '../../index/ingest/extractor.js';
import { resolveProfile } from '../../index/resolve-profile.js';
import { defineCommand } from '../command.js';
import { formatCount, formatNumber, formatSize } from '../output/format.js';
import { printJson } from '../output/print.js';
import { printTable } from '../output/table.js';
import { PROFILE, UNIT } from '../shared-options.js';

function listSegments(block: Segment[]): string {
  return block.map(({ descriptor, size }) => `${descriptor} ${formatCount(size)}`).join(', ');
}

export default defineCommand({
  usage: 'describe <file>',
  summary: 'Show what is read from a model file, and its signature',
  details:
    "With --json, it prints the signature's values, scaled so that a plain L1 on them is the blocks' L1.",
  positionals: { file: 'A model file, or one in an archive: pack.zip!/part.stl' },
  options: { ...PROFILE, ...UNIT },
  examples: [
    ['describe bracket.stl --units in', 'Check the size of a model drawn in inches'],
    ['describe bracket.stl --profile dsr --json', 'Print its DSR signature'],
  ],

  async run({ file, profile: chosen, units, json }) {
    const profile = await resolveProfile(chosen);
    const { signature, measures } = await extractInProcess({ path: file, units }, profile);
    const values = signatureValues(profile, signature);
    if (json) {
      return printJson({
        file,
        ...measures,
        profile: profile.name,
        recipe: signature.recipe,
        signature: values,
      });
    }
    const { triangles, extents, area, unit } = measures;
    const filled = values.fragments.filter((fragment) => fragment.some((value) => value > 0)).length;
    printTable([
      ['File', file],
      ['Triangles', formatCount(triangles)],
      ['Size', formatSize(extents, unit ?? '(the file states no unit)')],
      ['Area', `${formatNumber(area)}${unit ? ` square ${unit}` : ''}`],
      ['Profile', `${profile.name} (recipe ${signature.recipe})`],
      ['Global values', listSegments(profile.global)],
      ['Fragment values', listSegments(profile.fragment)],
      ['Fragments', `${filled} of ${FRAGMENTS} octants hold some surface`],
    ]);
  },
});
