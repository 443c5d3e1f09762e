import { once } from 'node:events';
import { SERVER_DEFAULTS } from '../../server/options.js';
import { defineCommand } from '../command.js';
import { integer, number, repeated, text, withDefault } from '../option.js';
import { print, printJson } from '../output/print.js';

const MEGABYTE = 1_000_000;

export default defineCommand({
  usage: 'serve <index>',
  summary: 'Serve a web page and an HTTP API for an index',
  details:
    'The server never changes the index, and sees what a build commits meanwhile. By default, only this ' +
    'machine can reach it. To share it, set OCTOMATCH_TOKEN to a secret of 16 or more characters and give --host.',
  positionals: { index: 'The index directory' },
  options: {
    port: withDefault(integer('The port; 0 takes a free one', { min: 0, max: 65535 }), SERVER_DEFAULTS.port),
    host: withDefault(text('The address to listen on'), SERVER_DEFAULTS.host),
    'allow-host': repeated(text('Another name that the server is reached by')),
    'max-upload': withDefault(
      number('The largest upload, in megabytes', { min: 0.001, max: 2000 }),
      SERVER_DEFAULTS.maxUploadBytes / MEGABYTE,
    ),
  },
  examples: [
    ['serve parts.index', `Open the page at http://${SERVER_DEFAULTS.host}:${SERVER_DEFAULTS.port}/`],
    ['serve parts.index --host 0.0.0.0', 'Share the index with all who know OCTOMATCH_TOKEN'],
  ],

  async run({ index, port, host, allowHost, maxUpload, json }, { signal }) {
    const { startServer } = await import('../../server/server.js');
    const server = await startServer(index, {
      host,
      port,
      // Not a flag, which every user of the machine could read in the list of processes.
      token: process.env.OCTOMATCH_TOKEN || undefined,
      allowedHosts: allowHost,
      maxUploadBytes: Math.round(maxUpload * MEGABYTE),
    });
    if (json) printJson({ url: server.url });
    else print(`Serving ${index} at ${server.url}`, 'Press Ctrl-C to stop.');
    if (!signal.aborted) await once(signal, 'abort');
    await server.close();
  },
});
