import { statSync } from 'node:fs';
import { join } from 'node:path';
import { layoutOf } from '../engine/layout.js';
import { resolveMatching, type Matching, type Profile } from '../engine/profile.js';
import type { Shape } from '../engine/shape.js';
import type { Signature } from '../engine/signature.js';
import { updateFilter, type UpdateOptions } from './filter/update.js';
import type { AddInput, AddOptions, AddReport } from './ingest/add.js';
import { setMetadata } from './metadata/set-metadata.js';
import { openStore, type CreateOptions, type OpenOptions } from './open-store.js';
import type { JobOptions } from './progress.js';
import { checkFlag, checkIterable, checkList, checkObject, checkText } from './query/arguments.js';
import { searchMany } from './query/batch.js';
import { updateCalibration } from './query/calibration.js';
import { extractModel } from './query/extraction.js';
import { Finder } from './query/finder.js';
import { entryAt, Names, notFound, type ListOptions, type Page } from './query/names.js';
import { perGeneration } from './query/per-generation.js';
import { settle } from './query/settings.js';
import { checkQuery, isSubject } from './query/subject.js';
import type {
  Answer,
  BatchOptions,
  ExtractOptions,
  Model,
  Query,
  SearchOptions,
  SearchResult,
} from './query/types.js';
import { Searcher } from './search/searcher.js';
import type { Entry, Metadata } from './store/entry.js';
import { FORMAT_VERSION } from './store/header.js';
import { DATA_FILE } from './store/location.js';
import type { Store } from './store/store.js';

export interface IndexInfo {
  path: string;
  count: number;
  /** The profile's name. */
  profile: string;
  /** Two indexes hold comparable signatures if this is the same. */
  recipe: string;
  format: number;
  defaults: Matching;
  /** On disk. */
  bytes: number;
}

/**
 * A collection of shapes in a directory. Every call sees the newest commit of any process.
 *
 * @example
 * const index = await ShapeIndex.open('parts.index');
 * const results = await index.search({ path: 'bracket.stl' }, { k: 5 });
 * await index.close();
 */
export class ShapeIndex {
  /** @internal */
  readonly store: Store;
  /** @internal */
  readonly searcher: Searcher;
  private readonly finder: Finder;
  private readonly names: () => Names;

  private constructor(store: Store, inMemory: boolean = false) {
    this.store = store;
    this.searcher = new Searcher(store, inMemory);
    this.finder = new Finder(store, this.searcher);
    this.names = perGeneration(store, () => new Names(store));
  }

  /** Makes an empty index. It is an error if `path` already holds one. */
  static async create(path: string, options: CreateOptions = {}): Promise<ShapeIndex> {
    return new ShapeIndex(await openStore(path, checkObject('options', options), true));
  }

  static async open(path: string, options: OpenOptions = {}): Promise<ShapeIndex> {
    const inMemory = checkFlag('inMemory', checkObject('options', options).inMemory);
    return new ShapeIndex(await openStore(path, options, false), inMemory);
  }

  get path(): string {
    return this.store.path;
  }

  get profile(): Profile {
    return this.store.profile;
  }

  get count(): number {
    return this.store.refresh().state.count;
  }

  /** Whether the index at `path` was moved, deleted or replaced since it was opened. Reads still see the old one. */
  get detached(): boolean {
    return (
      statSync(join(this.path, DATA_FILE), { throwIfNoEntry: false })?.ino !== this.store.environment.inode
    );
  }

  /** How searches compare shapes unless they say otherwise. */
  get defaults(): Matching {
    return { ...this.store.refresh().state.defaults };
  }

  /** Adds files, bytes, meshes or signatures, replacing shapes of the same id. A bad input is skipped. */
  async add(
    inputs: Iterable<AddInput> | AsyncIterable<AddInput>,
    options: AddOptions = {},
  ): Promise<AddReport> {
    const { addShapes } = await import('./ingest/add.js');
    return addShapes(this, checkIterable('inputs', inputs), checkObject('options', options));
  }

  /** The nearest shapes, nearest first. Equal distances rank by id. */
  async search(query: Query, options: SearchOptions = {}): Promise<SearchResult[]> {
    const checked = checkQuery(this.store.profile, query);
    const settings = settle(this.store.refresh().state.defaults, options);
    if (isSubject(checked)) return this.finder.find(checked, settings);
    const shape = await this.extract(checked, options);
    this.store.refresh();
    return this.finder.find(shape, settings);
  }

  /** Searches with each query, on all cores. A query that fails gives its error, and stops no other. */
  async searchMany(queries: readonly Query[], options: BatchOptions = {}): Promise<Answer[]> {
    return searchMany(this, this.finder, checkList('queries', queries), options);
  }

  /** A model's signature and measures under this index's profile. The result is itself a query. */
  async extract(model: Model, options: ExtractOptions = {}): Promise<Shape> {
    return extractModel(this.profile, model, checkObject('options', options));
  }

  get(id: string): Entry | undefined {
    const slot = this.store.refresh().slotOf(checkText('the id', id));
    return slot === undefined ? undefined : entryAt(this.store, slot);
  }

  signatureOf(id: string): Signature {
    const slot = this.store.refresh().slotOf(checkText('the id', id));
    if (slot === undefined) throw notFound(id);
    return this.store.signature(slot);
  }

  /** The id that a person means by an id, a path to an indexed file, or an ending that only one id has. */
  resolveId(typed: string): string {
    this.store.refresh();
    return this.names().resolve(typed);
  }

  list(options: ListOptions = {}): Page {
    this.store.refresh();
    return this.names().list(options);
  }

  /** Removes shapes, and gives the ids that were there. */
  async remove(ids: readonly string[], options: JobOptions = {}): Promise<string[]> {
    for (const id of checkList('ids', ids)) checkText('an id', id);
    const removed = this.store.write((writer) => ids.filter((id) => writer.remove(id)));
    await this.optimize(options);
    return removed;
  }

  /** Replaces a shape's metadata. Null takes it away. */
  async setMetadata(id: string, metadata: Metadata | null): Promise<void> {
    setMetadata(this.store, id, metadata);
  }

  /** Sets `parts` and `localWeight` for every search that leaves them out. */
  async setDefaults(defaults: Partial<Matching>, options: JobOptions = {}): Promise<void> {
    const matching = resolveMatching(this.defaults, checkObject('defaults', defaults));
    this.store.write((writer) => writer.setDefaults(matching));
    await this.optimize(options);
  }

  info(): IndexInfo {
    const { path, count, profile, defaults } = this;
    const { recipe } = layoutOf(profile);
    const bytes = statSync(join(path, DATA_FILE)).size;
    return { path, count, profile: profile.name, recipe, format: FORMAT_VERSION, defaults, bytes };
  }

  /** Brings all that is derived from the signatures up to date. Every call that changes shapes ends with it. */
  async optimize(options: UpdateOptions = {}): Promise<void> {
    await updateFilter(this.store, this.searcher, checkObject('options', options));
    updateCalibration(this.store, this.searcher, options.rebuild);
  }

  close(): Promise<void> {
    return this.store.close();
  }
}
