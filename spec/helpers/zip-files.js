import { writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';

/** Writes a ZIP archive of `members`, which maps names to bytes, and gives the path. */
export function writeZip(path, members, options) {
  writeFileSync(path, zipSync(members, options));
  return path;
}
