import type { Problem } from '../../index/upkeep/types.js';
import { isRepairable, verifyIndex } from '../../index/upkeep/verify.js';
import { defineCommand } from '../command.js';
import { STATUS } from '../exit.js';
import { flag } from '../option.js';
import { counted } from '../output/format.js';
import { print, printJson, printLines, warn } from '../output/print.js';

const lineOf = (verb: string, { part, id, message }: Problem): string => `${verb} ${id ?? part}: ${message}`;

function adviceOn(problems: Problem[]): string {
  if (problems.some(({ part }) => part === 'store'))
    return 'restore a backup, or delete it and build it again';
  if (!isRepairable(problems)) return 'write nothing to it; take a backup, and use that in its place';
  return 'verify --repair removes what is damaged and keeps the rest';
}

export default defineCommand({
  usage: 'verify <index>',
  summary: 'Check an index for damage',
  details:
    'Checks every checksum, and that ids, signatures and graph agree. A damaged graph is rebuilt from the ' +
    'signatures. The status is 1 if any damage remains.',
  positionals: { index: 'The index directory' },
  options: { repair: flag('Remove damaged shapes, so that the next build extracts them again') },
  examples: [
    ['verify parts.index', 'Check it, even during a build'],
    ['verify parts.index --repair', 'Remove what is damaged, and keep the rest'],
  ],

  async run({ index, repair, json }, job) {
    const report = await verifyIndex(index, { repair, ...job });
    const { ok, count, problems, repaired } = report;
    if (!ok) {
      process.exitCode = STATUS.failed;
      warn(`octomatch: the index is damaged: ${adviceOn(problems)}`);
    }
    if (json) return printJson(report);
    const verbs = { shape: 'removed', table: 'removed', filter: 'rebuilt' } as Record<string, string>;
    printLines(repaired.map((problem) => lineOf(verbs[problem.part] ?? 'repaired', problem)));
    printLines(problems.map((problem) => lineOf('damaged', problem)));
    if (ok) print(`The index is sound, and holds ${counted(count, 'shape')}.`);
    if (repaired.some(({ part }) => part === 'shape'))
      print('Run build to extract the removed shapes again.');
  },
});
