import { runQueueWorker } from '../../index/queue/index.js';
import { defineCommand } from '../command.js';
import { parsed, repeated, text, usageError } from '../option.js';
import { counted } from '../output/format.js';
import { print, printJson, warn } from '../output/print.js';
import { WORKERS } from '../shared-options.js';

function parseMapping(flag: string, value: string): [string, string] {
  // A folder's name may hold an equals sign too, so one before a slash is preferred.
  const [, there, here] = /^(.+?)=(\/.*)$/s.exec(value) ?? /^(.+?)=(.+)$/s.exec(value) ?? [];
  if (!there) throw usageError(`${flag} is ${JSON.stringify(value)}; expected BUILDER_FOLDER=LOCAL_FOLDER`);
  return [there, here];
}

export default defineCommand({
  usage: 'worker',
  summary: 'Extract shapes for builds that use a queue',
  details:
    'Runs until it is stopped, and reads the files that the jobs name from shared storage. ' +
    'A password may be given in the URL or in OCTOMATCH_QUEUE_PASSWORD.',
  positionals: {},
  options: {
    queue: text('The URL of the Redis or Valkey server'),
    map: repeated(
      parsed("Where one of the builder's folders is on this machine, as THERE=HERE", parseMapping),
    ),
    ...WORKERS,
  },
  examples: [
    ['worker --queue redis://queue.local', 'Work for every build that uses this server'],
    ['worker --queue redis://queue.local --map /mnt/parts=/data/parts', 'With the storage mounted elsewhere'],
  ],

  async run({ queue, map = [], workers, json }, job) {
    if (!queue) throw usageError('--queue is missing; expected octomatch worker --queue redis://host');
    const report = await runQueueWorker(queue, {
      ...job,
      workers,
      map: Object.fromEntries(map),
      onNotice: warn,
    });
    if (json) printJson(report);
    else print(`Extracted ${counted(report.extracted, 'shape')}.`);
  },
});
