import { indexOfSignatures } from './indexes.js';
import { plainProfile, randomSignature } from './signatures.js';

/** A new index of these entries, each with a seeded signature of its own. */
export async function indexOfEntries(t, entries) {
  const index = await indexOfSignatures(t, plainProfile, []);
  index.store.write((writer) =>
    entries.forEach((entry, i) => writer.put(entry, randomSignature(plainProfile, i))),
  );
  await index.optimize();
  return index;
}
