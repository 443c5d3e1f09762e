import { backupIndex } from '../../index/upkeep/backup.js';
import { defineCommand } from '../command.js';
import { counted, formatBytes } from '../output/format.js';
import { print, printJson } from '../output/print.js';

export default defineCommand({
  usage: 'backup <index> <to>',
  summary: 'Copy an index, even while it is in use',
  details: 'Checks the index, then writes a compact copy of one commit. The copy is an index like any other.',
  positionals: { index: 'The index directory', to: 'A new or empty directory' },
  examples: [['backup parts.index backups/parts.index', 'Take a copy']],

  async run({ index, to, json }, job) {
    const report = await backupIndex(index, to, job);
    if (json) printJson(report);
    else print(`Copied ${counted(report.count, 'shape')} to ${to} (${formatBytes(report.bytes)}).`);
  },
});
