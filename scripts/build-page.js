// Bundles server/page into the few files that server/routes/page.ts serves.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const shared = {
  outdir: 'dist/server/page',
  entryNames: '[name]',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
};

const threeLicence = readFileSync(new URL('../LICENSE', import.meta.resolve('three')), 'utf8');

/** The comparison view imports the viewer when it opens, so that no other view pays for three.js. */
const separateViewer = {
  name: 'separate-viewer',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/viewer\.js$/ }, () => ({ path: './viewer.js', external: true })),
};

await Promise.all([
  build({
    ...shared,
    entryPoints: ['index.html', 'icon.svg', 'main.ts', 'styles/style.css'].map(
      (file) => `server/page/${file}`,
    ),
    loader: { '.html': 'copy', '.svg': 'copy' },
    plugins: [separateViewer],
  }),
  build({
    ...shared,
    entryPoints: ['server/page/viewer.ts'],
    banner: { js: `/*! This file includes three.js.\n\n${threeLicence}*/` },
  }),
]);
