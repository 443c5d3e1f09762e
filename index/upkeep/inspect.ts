// Finds what is wrong with an index. Damage can crash LMDB, so `verifyIndex` runs this in a process of its own.
import { join } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { StoredFilter } from '../filter/filter.js';
import { checkFilter, readManifest } from '../filter/manifest.js';
import type { JobOptions } from '../progress.js';
import { explain } from '../store/disk.js';
import { DATA_FILE } from '../store/location.js';
import { Pages, type Claim } from '../store/pages.js';
import { damaged, DAMAGED, unlessDamaged } from '../store/record.js';
import { holds } from '../store/stamps.js';
import { Store } from '../store/store.js';
import { auditStore } from './audit.js';
import type { Findings, Problem } from './types.js';

/** Checks LMDB's trees, and then tells whether its free list is sound too. No page may serve twice. */
function checkPages(path: string): boolean {
  let isDataSound = false;
  try {
    Pages.read(join(path, DATA_FILE), (pages) => {
      const taken = new Uint8Array(pages.count);
      const claim: Claim = (first, count) => {
        for (let page = first; page < first + count; page++)
          if (page < 2 || taken[page]++ !== 0) throw damaged(`page ${page} of the store is used twice`);
      };
      isDataSound = false;
      pages.walkData(claim);
      isDataSound = true;
      pages.walkFree(claim);
    });
    return true;
  } catch (error) {
    if (isDataSound) return false;
    throw error;
  }
}

/** Throws unless the filter passes its checksums, and lists once each shape that it claims to cover. */
function checkCoverage(store: Store): void {
  const manifest = unlessDamaged(() => readManifest(store));
  const stamps = unlessDamaged(() => store.stamps);
  // The audit has reported either of these.
  if (!manifest || !stamps) return;
  checkFilter(store);
  const filter = new StoredFilter(store, manifest);
  const covers = (name: string, slots: Uint32Array, after: number, until: number): void => {
    const rows = new Uint32Array(stamps.length);
    for (const slot of slots) rows[slot]++;
    const isWrong = (stamp: number, slot: number): boolean =>
      stamp > after && holds(stamp, until) && rows[slot] !== 1;
    if (slots.some((slot) => slot >= stamps.length) || stamps.some(isWrong))
      throw damaged(`the ${name} disagrees with the shapes`);
  };
  const { graph, tail } = filter;
  covers('graph', graph.kernel.arrays.slots, 0, graph.generation);
  if (tail) covers('tail', tail.kernel.arrays.slots, graph.generation, tail.generation);
}

export async function inspect(path: string, job: JobOptions): Promise<Findings> {
  const findings: Findings = { count: 0, problems: [] };
  const passes = (part: Problem['part'], check: () => void): boolean => {
    try {
      check();
      return true;
    } catch (cause) {
      const error = explain(cause, path, 'read');
      if (!(error instanceof OctomatchError) || error.code !== 'INDEX_DAMAGED') throw error;
      findings.problems.push({ part, message: error.message.replace(DAMAGED, '') });
      return false;
    }
  };
  let store!: Store;
  if (!passes('store', () => (store = new Store(path, 'read')))) return findings;
  // Nothing here waits, so the store's reader keeps writers off every page that is checked.
  const isReadable = passes('store', () => {
    if (!checkPages(path))
      findings.problems.push({ part: 'free pages', message: 'the list of free pages is damaged' });
    const { shapes, problems } = auditStore(store, job);
    findings.count = shapes.size;
    findings.problems = findings.problems.concat(problems);
  });
  if (isReadable) passes('filter', () => checkCoverage(store));
  await store.close();
  return findings;
}
