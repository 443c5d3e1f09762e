import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'octomatch-spec-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new empty folder, removed when the test file's process ends. */
export const scratch = () => mkdtempSync(join(root, 'case-'));
