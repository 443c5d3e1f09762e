import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileError } from '../../engine/file-errors.js';
import { checkMetadata } from '../metadata/set-metadata.js';
import type { Entry } from '../store/entry.js';
import { FILES, invalid, parseJson } from './files.js';
import { naming } from './open-signatures.js';

/** The measures and metadata that an export holds beside its signatures, a line at a time. */
export async function* readEntries(folder: string): AsyncGenerator<Entry> {
  const path = join(folder, FILES.entries);
  if (!existsSync(path)) return;
  const { ENTRY, problemWith } = await import('./schemas.js');
  const input = createReadStream(path);
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      const where = `${path}: line ${++number}`;
      if (line.trim() === '') continue;
      const entry = parseJson(line.trim(), where) as Entry;
      const problem = problemWith(ENTRY, entry);
      if (problem) throw invalid(where, problem);
      const { id, measures, metadata } = entry;
      if (metadata !== undefined) naming(where, () => checkMetadata(metadata));
      yield { id, ...(measures && { measures }), ...(metadata && { metadata }) };
    }
  } catch (error) {
    throw fileError(error, 'read', path);
  } finally {
    input.destroy();
  }
}
