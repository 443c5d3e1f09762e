import { signatureFromValues, checkSignature, type Signature } from '../../engine/signature.js';
import type { Profile } from '../../engine/profile.js';
import type { Measures } from '../../engine/shape.js';
import { badArgument, checkList, checkText, isObject } from './arguments.js';
import type { AnySignature, Model, Query } from './types.js';

/** A query that needs no more extraction. */
export type Subject = { id: string } | { signature: Signature; measures?: Measures };

const KINDS = '{ id }, { path }, { bytes, name }, { mesh } or { signature }';

/** Checks a query, and gives it back with nothing else in it and its signature packed. */
export function checkQuery(profile: Profile, query: Query): Subject | Model {
  if (!isObject(query)) throw badArgument('the query', query, KINDS);
  const { id, path, bytes, name, mesh, signature, measures, units } = query as unknown as Record<
    string,
    never
  >;
  if (+(id !== undefined) + +(path !== undefined) + +!!bytes + +!!mesh + +!!signature !== 1) {
    throw badArgument('the query', Object.keys(query), `the keys of exactly one of ${KINDS}`);
  }
  if (id !== undefined) return { id: checkText('the id', id) };
  if (signature) return { signature: packed(profile, signature), measures };
  if (path !== undefined) return { path: checkText('the path', path), units };
  if (mesh) return { mesh, units };
  if (!ArrayBuffer.isView(bytes)) throw badArgument('bytes', bytes, 'a Uint8Array');
  return { bytes, name: checkText('the name', name), units };
}

export const isSubject = (query: Subject | Model): query is Subject => 'id' in query || 'signature' in query;

function packed(profile: Profile, signature: AnySignature): Signature {
  if (isObject(signature) && 'global' in signature) {
    const { global, fragments = [] } = signature;
    return signatureFromValues(profile, { global, fragments: [...checkList('fragments', fragments)] });
  }
  if (!((signature as Signature).words instanceof Uint16Array)) {
    throw badArgument(
      'the signature',
      signature,
      '{ global, fragments }, or { recipe, words } with a Uint16Array',
    );
  }
  checkSignature(profile, signature as Signature);
  return signature as Signature;
}
