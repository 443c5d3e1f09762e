import { ShapeIndex } from 'octomatch';
import { scratch } from './scratch.js';

export const idOf = (number) => `shape-${String(number).padStart(6, '0')}`;

/** Stores signatures under `idOf(first)`, `idOf(first + 1)` and so on, without touching the filter. */
export function putSignatures(index, signatures, first = 0) {
  index.store.write((writer) =>
    signatures.forEach((signature, i) => writer.put({ id: idOf(first + i) }, signature)),
  );
}

/** A new index of these signatures, closed when the test ends. */
export async function indexOfSignatures(t, profile, signatures) {
  const index = await ShapeIndex.create(scratch(), { profile });
  t.teardown(() => index.close());
  putSignatures(index, signatures);
  await index.optimize();
  return index;
}
