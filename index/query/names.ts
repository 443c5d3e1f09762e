// Finding shapes by what people type: a part of a name, a relative path, or the ending of an id.
import { checkInteger } from '../../engine/check.js';
import { OctomatchError } from '../../engine/errors.js';
import { quote } from '../../engine/formats/reader.js';
import { idOfPath } from '../ingest/model-input.js';
import type { Entry } from '../store/entry.js';
import { decodeRecord, keyOf } from '../store/record.js';
import type { Store } from '../store/store.js';
import { badArgument, checkObject, checkText } from './arguments.js';
import { ambiguous, Endings, folded } from './endings.js';

export interface ListOptions {
  offset?: number;
  limit?: number;
  /** Keeps the ids that hold every word of this text, in any letter case. */
  find?: string;
}

export const LIST_DEFAULTS = { offset: 0, limit: 100 } as const;

export interface Page {
  /** How many shapes all pages hold. */
  total: number;
  /** In the order of their ids. */
  entries: Entry[];
}

/** A key shorter than this is the id itself; see `keyOf`. */
const WHOLE_KEY = 1024;

export function notFound(id: string): OctomatchError {
  return new OctomatchError('NOT_FOUND', `no shape has the id ${quote(id, 300)}`);
}

/** The stored ids in order, starting after `after`. It reads keys alone, which is far quicker than entries. */
export function* idsInOrder(store: Store, after?: string): Generator<string> {
  const { ids } = store.environment;
  const range = after === undefined ? {} : { start: keyOf(after), exclusiveStart: true };
  for (const key of ids.getKeys(range)) {
    if (key.length < WHOLE_KEY) yield (key as Buffer).toString();
    else yield store.label(decodeRecord(ids.getBinaryFast(key)!, 'an id')).id;
  }
}

/** An entry as callers see it. */
export function entryAt(store: Store, slot: number): Entry {
  const { id, measures, source, metadata } = store.entry(slot);
  return { id, ...(measures && { measures }), ...(source && { source }), ...(metadata && { metadata }) };
}

/** The ids of one generation. They are read only when a whole id or a path does not settle the question. */
export class Names {
  private readonly store: Store;
  private all: string[] | undefined;
  private allFolded: string[] | undefined;
  private endings: Endings | undefined;
  private lastFound: { find: string; ids: string[] } | undefined;

  constructor(store: Store) {
    this.store = store;
  }

  list(options: ListOptions): Page {
    const { store } = this;
    const { find = '' } = checkObject('options', options);
    const offset = checkInteger('offset', options.offset ?? LIST_DEFAULTS.offset, 0);
    const limit = checkInteger('limit', options.limit ?? LIST_DEFAULTS.limit, 0);
    if (typeof find !== 'string') throw badArgument('find', find, 'text');
    const found = find === '' ? undefined : this.containing(find);
    const total = found?.length ?? store.state.count;
    if (offset >= total || limit === 0) return { total, entries: [] };
    const slots = found?.slice(offset, offset + limit).map((id) => store.slotOf(id)!);
    const entries = [...(slots ?? store.slotsById({ offset, limit }))].map((slot) => entryAt(store, slot));
    return { total, entries };
  }

  /** The id that a person means: the id itself, a path to its file, or whole folders and the name that end it. */
  resolve(typed: string): string {
    if (this.store.slotOf(checkText('the id', typed)) !== undefined) return typed;
    const path = idOfPath(typed);
    if (this.store.slotOf(path) !== undefined) return path;
    // Letter case counts here, since `remove` acts on the answer.
    const candidates = (this.endings ??= new Endings(this.ids)).of(typed);
    if (candidates.length === 1) return candidates[0];
    throw candidates.length === 0 ? notFound(typed) : ambiguous(typed, candidates);
  }

  private get ids(): string[] {
    return (this.all ??= [...idsInOrder(this.store)]);
  }

  private containing(find: string): string[] {
    if (this.lastFound?.find !== find) {
      const words = folded(find).split(/\s+/);
      const texts = (this.allFolded ??= this.ids.map(folded));
      const ids = this.ids.filter((_, i) => words.every((word) => texts[i].includes(word)));
      this.lastFound = { find, ids };
    }
    return this.lastFound.ids;
  }
}
