import { GraphKernel, KEY_SIZE, SKETCH_BYTES } from '../../engine/kernels/graph.js';
import { layoutOf } from '../../engine/layout.js';
import { createRandom, sample } from '../../engine/random.js';
import { forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';
import type { SharedGraph } from '../search/searcher.js';
import { holds, slotsSince } from '../store/stamps.js';
import type { Store } from '../store/store.js';
import { calibrate } from './calibrate.js';
import { Encoder } from './encoder.js';
import { buildGraph, CODE_BYTES } from './graph.js';
import { fitGroupings } from './groups.js';
import { storeFilter } from './store-filter.js';
import { Summariser } from './summariser.js';

/** The codes are fitted to a quarter of the shapes, within these limits. */
const SAMPLE = { least: 256, most: 2048 };

/**
 * Fits the codes to the collection, builds the graph and calibrates it, and then
 * stores all that. Others may write meanwhile: the stamps keep what they change out of the new filter.
 */
export async function rebuildFilter(store: Store, job: JobOptions): Promise<SharedGraph> {
  const { generation, defaults: matching } = store.refresh().state;
  const layout = layoutOf(store.profile);
  const slots = Uint32Array.from(slotsSince(store.stamps));
  // Refuses at once a collection whose graph would not fit. Memory that is never touched costs nothing.
  GraphKernel.create({ rows: slots.length, levels: [slots.length] });
  const sampleSize = Math.min(SAMPLE.most, Math.max(SAMPLE.least, slots.length >> 2));
  const sampled = sample(slots, sampleSize, createRandom(1)).map((slot) => store.signature(slot).words);
  const codebook = Encoder.fit(layout, matching.localWeight, sampled);
  const groupings = fitGroupings(layout, sampled);
  const encoder = Encoder.of(layout, codebook);
  const summariser = new Summariser(layout, groupings);

  // Resizable, so that it can be given back before the summaries are written, whenever the collector runs.
  const room = new ArrayBuffer(slots.length * CODE_BYTES, { maxByteLength: slots.length * CODE_BYTES });
  const codes = new Int8Array(room, 0, room.byteLength);
  const code = new Int16Array(KEY_SIZE + SKETCH_BYTES);
  const forEachShape = (
    stage: string,
    use: (words: Uint16Array, slot: number, position: number) => void,
  ): Promise<void> =>
    forEachPaced(slots, { ...job, stage, total: slots.length }, (slot, position) => {
      if (holds(store.refresh().stamps[slot], generation)) use(store.signature(slot).words, slot, position);
    });
  await forEachShape('encoding', (words, _, position) => {
    encoder.encode(words, code);
    codes.set(code, position * CODE_BYTES);
  });
  const graph = { generation, kernel: await buildGraph(slots, codes, store.path, job) };
  room.resize(0);
  // A second pass, so that the summaries, which are most of the graph, are never held twice.
  const rows = new Uint32Array(slots.at(-1)! + 1);
  graph.kernel.arrays.slots.forEach((slot, row) => (rows[slot] = row));
  await forEachShape('summarising', (words, slot) => summariser.summarise(words, graph.kernel, rows[slot]));
  const tuning = await calibrate(store, { encoder, summariser, graph }, matching, job);

  return { stored: storeFilter(store, { codebook, groupings, graph, tuning }), handle: graph.kernel.handle };
}
