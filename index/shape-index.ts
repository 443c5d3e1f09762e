import { checkInteger, checkNumber } from '../engine/check.js';
import { OctomatchError } from '../engine/errors.js';
import { resolveMatching, type Matching, type Profile } from '../engine/profile.js';
import type { Signature } from '../engine/signature.js';
import { updateFilter, type UpdateOptions } from './filter/update.js';
import { DEFAULT_RECALL } from './search/request.js';
import { Searcher } from './search/searcher.js';
import type { Entry } from './store/entry.js';
import { Store } from './store/store.js';

export type Query = { id: string } | { signature: Signature };

export interface SearchOptions extends Partial<Matching> {
  k?: number;
  exact?: boolean;
  recall?: number;
}

export interface SearchResult {
  id: string;
  distance: number;
}

/** A collection of shapes in a directory. */
export class ShapeIndex {
  /** @internal */
  readonly store: Store;
  /** @internal */
  readonly searcher: Searcher;

  private constructor(store: Store) {
    this.store = store;
    this.searcher = new Searcher(store);
  }

  static async create(path: string, options: { profile: Profile }): Promise<ShapeIndex> {
    return new ShapeIndex(new Store(path, 'create', options.profile));
  }

  static async open(path: string, options: { readOnly?: boolean } = {}): Promise<ShapeIndex> {
    return new ShapeIndex(new Store(path, options.readOnly ? 'read' : 'write'));
  }

  get profile(): Profile {
    return this.store.profile;
  }

  get count(): number {
    return this.store.refresh().state.count;
  }

  get(id: string): Entry | undefined {
    const slot = this.store.refresh().slotOf(id);
    return slot === undefined ? undefined : this.store.entry(slot);
  }

  async search(query: Query, options: SearchOptions = {}): Promise<SearchResult[]> {
    const store = this.store.refresh();
    const self = 'id' in query ? store.slotOf(query.id) : undefined;
    if ('id' in query && self === undefined)
      throw new OctomatchError('NOT_FOUND', `no shape has the id ${query.id}`);
    const neighbours = this.searcher.nearest({
      signature: 'id' in query ? store.signature(self!) : query.signature,
      self,
      k: checkInteger('k', options.k ?? 10, 1),
      matching: resolveMatching(store.state.defaults, options),
      recall: options.exact ? 1 : checkNumber('recall', options.recall ?? DEFAULT_RECALL, 0.5, 1),
    });
    return neighbours.map(({ slot, distance }) => ({ id: store.entry(slot).id, distance }));
  }

  /** Removes shapes, and gives the ids that were there. */
  async remove(ids: string[]): Promise<string[]> {
    const removed = this.store.write((writer) => ids.filter((id) => writer.remove(id)));
    await this.optimize();
    return removed;
  }

  /** Brings all that is derived from the signatures up to date. Every call that changes shapes ends with it. */
  async optimize(options: UpdateOptions = {}): Promise<void> {
    await updateFilter(this.store, this.searcher, options);
  }

  close(): Promise<void> {
    return this.store.close();
  }
}
