// What earlier runs measured. A pair is known by its geometry, so a renamed file is not measured again.
import {
  MATCH_REVISION,
  type Alignment,
  type MatchOptions,
} from '../../engine/geometry/alignment/verdict.js';
import type { Store } from '../store/store.js';
import type { Table } from '../store/table.js';
import type { Copy, Geometry } from './collect.js';

const SAVE_EVERY_MS = 5000;

/** Null for a pair that does not match. */
export type Finding = Pick<Alignment, 'match' | 'deviation' | 'scale' | 'mirrored'> | null;

interface Confirmation {
  hashes: [string, string];
  /** Whether one of the two was in another index. */
  across: boolean;
  finding: Finding;
}

export class Confirmations {
  private readonly store: Store;
  private readonly table: Table<Confirmation>;
  private readonly options: string;
  private readonly unsaved: Map<string, Confirmation> = new Map();
  private savedAt: number = Date.now();

  constructor(store: Store, { tolerance, mirrored, scaled }: Required<MatchOptions>) {
    this.store = store;
    this.table = store.table('confirmations');
    this.options = [MATCH_REVISION, tolerance, +mirrored, +scaled].join();
  }

  get(a: Copy, b: Copy): Finding | undefined {
    return this.table.get(this.keyOf(a, b))?.finding;
  }

  set(a: Copy, b: Copy, finding: Finding): void {
    if (this.store.readOnly) return;
    const hashes: Confirmation['hashes'] = [a.measures.geometryHash, b.measures.geometryHash];
    this.unsaved.set(this.keyOf(a, b), { hashes, across: a.against || b.against, finding });
    if (Date.now() - this.savedAt > SAVE_EVERY_MS) this.save();
  }

  save(): void {
    if (this.unsaved.size === 0) return;
    this.store.write(() => this.unsaved.forEach((confirmation, key) => this.table.set(key, confirmation)));
    this.unsaved.clear();
    this.savedAt = Date.now();
  }

  /** Forgets the pairs of shapes that are gone. Only a run with another index can tell that of its shapes. */
  keepOnly(geometries: Geometry[], withOther: boolean): void {
    if (this.store.readOnly) return;
    const present = new Set(geometries.map(([copy]) => copy.measures.geometryHash));
    const gone: string[] = [];
    for (const [key, { hashes, across }] of this.table.entries()) {
      const needed = across && !withOther ? 1 : 2;
      if (hashes.filter((hash) => present.has(hash)).length < needed) gone.push(key);
    }
    if (gone.length > 0) this.store.write(() => gone.forEach((key) => this.table.delete(key)));
  }

  private keyOf(...pair: Copy[]): string {
    return [this.options, ...pair.map(({ measures }) => measures.geometryHash + (measures.unit ?? ''))].join(
      ' ',
    );
  }
}
