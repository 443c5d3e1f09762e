// The jobs that a worker can run. Each takes plain data, and the worker's own read-only handle on the index.
import { writeFile } from 'node:fs/promises';
import * as library from '../../index/index.js';
import type { Comparison, CompareInput, DuplicateReport, Query, ShapeIndex } from '../../index/index.js';
import { fragmentsOf } from '../render/fragments.js';
import { encodePly } from '../render/ply.js';
import { renderThumbnail } from '../render/thumbnail.js';
import type { Subject } from '../subject.js';
import { meshOf, type Model } from './model.js';

/** A model, and the file to write a large answer to. */
interface Export {
  model: Model;
  path: string;
}

export function search(
  { query, options }: { query: Query; options: library.SearchOptions },
  index: ShapeIndex,
): Promise<library.SearchResult[]> {
  return index.search(query, options);
}

export function list(options: library.ListOptions, index: ShapeIndex): library.Page {
  return index.list(options);
}

export async function extract(model: Model, index: ShapeIndex): Promise<library.Shape> {
  return library.extractShape(await meshOf(model), index.profile);
}

export async function thumbnail(model: Model): Promise<Uint8Array> {
  return renderThumbnail(await meshOf(model), model.name);
}

export async function mesh({ model, path }: Export): Promise<void> {
  await writeFile(path, encodePly(await meshOf(model)));
}

export async function fragments({ model, path }: Export): Promise<void> {
  await writeFile(path, await fragmentsOf(await meshOf(model), model.name));
}

export async function compare(
  { a, b, options }: { a: Subject; b: string; options: library.CompareOptions },
  index: ShapeIndex,
): Promise<Comparison> {
  const first: CompareInput = 'id' in a.query ? a.query : { mesh: await meshOf(a.model!), shape: a.query };
  return library.compare(first, { id: b }, { ...options, index, inProcess: true });
}

export function duplicates(options: library.MatchOptions, index: ShapeIndex): Promise<DuplicateReport> {
  return library.findDuplicates(index, { ...options, onProgress: (progress) => process.send!(progress) });
}
