import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Made on first use, since processes that the tests kill import this too.
let root;
process.on('exit', () => root && rmSync(root, { recursive: true, force: true }));

/** A new empty folder, removed when the test file's process ends. */
export function scratch() {
  root ??= realpathSync(mkdtempSync(join(tmpdir(), 'octomatch-spec-')));
  return mkdtempSync(join(root, 'case-'));
}
