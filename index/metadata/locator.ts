import { dirname, resolve } from 'node:path';
import { idOfPath } from '../ingest/model-input.js';
import { Endings, folded } from '../query/endings.js';
import { idsInOrder } from '../query/names.js';
import type { Store } from '../store/store.js';

/** Finds the shapes that a cell of a spreadsheet may mean. It was often typed, and often on Windows. */
export class Locator {
  private readonly store: Store;
  private readonly folder: string;
  private readonly endings: Endings[];

  constructor(store: Store, sheetPath: string) {
    this.store = store;
    this.folder = dirname(sheetPath);
    const ids = [...idsInOrder(store)];
    const withoutExtension = (id: string): string => folded(id).replace(/\.[^./]+$/, '');
    this.endings = [new Endings(ids), new Endings(ids, folded), new Endings(ids, withoutExtension, folded)];
  }

  /** The ids under the strictest reading that gives any. */
  candidates(cell: string): string[] {
    if (cell === '') return [];
    if (this.store.slotOf(cell) !== undefined) return [cell];
    const path = cell.replaceAll('\\', '/');
    const exact = this.endings[0].of(path);
    if (exact.length === 1) return exact;
    if (path.includes('/') || exact.length > 1) {
      const beside = [resolve(this.folder, path), path].map(idOfPath);
      const id = beside.find((each) => this.store.slotOf(each) !== undefined);
      if (id) return [id];
    }
    return this.endings.map((endings) => endings.of(path)).find((ids) => ids.length > 0) ?? [];
  }
}
