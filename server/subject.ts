import type { Entry, Measures, SearchResult, Shape } from '../index/index.js';
import { Refusal } from './errors.js';
import type { Model } from './jobs/model.js';
import type { Services } from './services.js';

/** The shape that a request is about. */
export interface Subject extends Omit<Entry, 'source'> {
  query: { id: string } | Shape;
  source?: { bytes: number; modifiedMs?: number };
  /** Absent if the shape did not come from a file. */
  model?: Model;
}

/** An id is only ever looked up in the index, so no request can name a path. */
export function subjectOf(
  { index, uploads }: Services,
  { id, upload }: { id?: string; upload?: string },
): Subject {
  if ((id === undefined) === (upload === undefined)) {
    throw new Refusal('INVALID_ARGUMENT', 'expected exactly one of the parameters id and upload');
  }
  if (id === undefined) {
    const { model, shape } = uploads.get(upload!);
    return { id: model.name, query: shape, measures: shape.measures, source: { bytes: model.bytes }, model };
  }
  const entry = index.get(id);
  if (!entry) throw new Refusal('NOT_FOUND', `no shape has the id ${JSON.stringify(id)}`);
  const { source, measures } = entry;
  return {
    ...entry,
    query: { id },
    model: source && { name: id, bytes: source.bytes, triangles: measures?.triangles, source },
  };
}

export function sizeOf(measures: Measures | undefined): Pick<SearchResult, 'extents' | 'unit'> {
  return { extents: measures?.extents ?? null, unit: measures?.unit ?? null };
}

export function modelOf({ id, model }: Subject): Model {
  if (model) return model;
  throw new Refusal('SOURCE_UNAVAILABLE', `${id} was not added from a file, so the index has no mesh for it`);
}
