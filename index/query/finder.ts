// All that lies between a checked query and the searcher, and between its neighbours and results.
import { OctomatchError } from '../../engine/errors.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import type { Matching } from '../../engine/profile.js';
import type { Measures } from '../../engine/shape.js';
import type { Signature } from '../../engine/signature.js';
import type { Neighbour } from '../search/request.js';
import type { Searcher } from '../search/searcher.js';
import type { Store } from '../store/store.js';
import { readCalibration } from './calibration.js';
import { Catalogue } from './catalogue.js';
import { Closeness } from './closeness.js';
import type { CopyFolder } from './fold.js';
import { Masks } from './masks.js';
import { notFound } from './names.js';
import { perGeneration } from './per-generation.js';
import { Reranker } from './reranker.js';
import type { Settings } from './settings.js';
import { SizeRange } from './size.js';
import type { Subject } from './subject.js';
import type { SearchResult } from './types.js';

/** Searches the commit that the store was last refreshed to. */
export class Finder {
  private readonly store: Store;
  private readonly searcher: Searcher;
  private readonly masks: () => Masks;
  private readonly closeness: () => Closeness;
  private readonly reranker: () => Reranker;
  private scratch: Signature | undefined;
  private folder: CopyFolder | undefined;

  constructor(store: Store, searcher: Searcher) {
    this.store = store;
    this.searcher = searcher;
    this.masks = perGeneration(store, () => new Masks(store, new Catalogue(store)));
    this.closeness = perGeneration(store, () => new Closeness(readCalibration(store)));
    this.reranker = perGeneration(store, () => new Reranker(store, searcher));
  }

  find(subject: Subject, settings: Settings): SearchResult[] | Promise<SearchResult[]> {
    return settings.foldCopies ? this.findFolded(subject, settings) : this.findAll(subject, settings);
  }

  /** Throws if a filter is one that no query could use. */
  checkFilter(settings: Settings): void {
    if (settings.match !== undefined || settings.where !== undefined) this.masks().admitting(settings);
  }

  measuresOf(subject: Subject): Measures | undefined {
    return 'id' in subject ? this.store.entry(this.slotOf(subject.id)).measures : subject.measures;
  }

  private findAll(subject: Subject, settings: Settings): SearchResult[] {
    const { k, matching, recall, maxDistance, sizeWithin, match, where } = settings;
    const self = 'id' in subject ? this.slotOf(subject.id) : undefined;
    const signature = 'id' in subject ? this.storedSignature(self!) : subject.signature;
    const size = sizeWithin === undefined ? undefined : sizeRange(this.measuresOf(subject), sizeWithin);
    const filtered = size || match !== undefined || where !== undefined;
    const admit = filtered ? this.masks().admitting(settings, size) : undefined;
    const source = settings.rerank ? this.reranker() : this.searcher;
    const neighbours = source.nearest({ signature, k, matching, recall, self, admit, maxDistance });
    return this.present(neighbours, matching, size);
  }

  private present(neighbours: Neighbour[], matching: Matching, size?: SizeRange): SearchResult[] {
    const closeness = this.closeness();
    return neighbours.map(({ slot, distance, label }) => {
      const { id, extents, unit, metadata } = label ?? this.store.label(slot);
      const result: SearchResult = {
        id,
        distance,
        closeness: closeness.of(distance, matching),
        extents,
        unit,
      };
      if (metadata) result.metadata = metadata;
      if (size && size.factorFor(extents!, 0, unit !== null) !== 1) result.otherUnits = true;
      return result;
    });
  }

  private async findFolded(subject: Subject, settings: Settings): Promise<SearchResult[]> {
    this.folder ??= new (await import('./fold.js')).CopyFolder(this.store);
    return this.folder.fold(settings, (k) => this.findAll(subject, { ...settings, k }));
  }

  /** Valid until the next call. Allocating a signature would cost several times as much as reading one. */
  private storedSignature(slot: number): Signature {
    if (this.scratch) this.store.readSignature(slot, bytesOf(this.scratch.words));
    return (this.scratch ??= this.store.signature(slot));
  }

  private slotOf(id: string): number {
    const slot = this.store.slotOf(id);
    if (slot === undefined) throw notFound(id);
    return slot;
  }
}

function sizeRange(measures: Measures | undefined, within: number): SizeRange {
  if (measures?.extents?.length === 3) return new SizeRange(measures, within);
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    'the query is a bare signature, so it has no size to filter by',
  );
}
