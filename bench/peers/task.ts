// Hands the peers the same signatures, keys and queries that Octomatch has.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { poseShuffles } from '../../engine/geometry/directions.js';
import { KEY_SIZE, SKETCH_BYTES } from '../../engine/kernels/graph.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { FRAGMENTS } from '../../engine/profile.js';
import type { Found } from '../../index/bench/measure.js';
import { npyHeader } from '../../index/exchange/npy.js';
import { StoredFilter } from '../../index/filter/filter.js';
import { readManifest } from '../../index/filter/manifest.js';
import { exportSignatures, signatureValues, type ShapeIndex, type Signature } from '../../index/index.js';

/** The scans are timed on the first so many queries. */
export const SCANNED = 50;

function writeRows(path: string, rows: ArrayLike<number>[], ...rowShape: number[]): void {
  const values = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, i) => values.set(row, i * row.length));
  writeFileSync(path, Buffer.concat([npyHeader([rows.length, ...rowShape]), bytesOf(values)]));
}

export async function writeTask(
  folder: string,
  index: ShapeIndex,
  queries: Signature[],
  truth: Found,
): Promise<void> {
  const { store, profile } = index;
  await exportSignatures(index, folder);
  const slots = [...store.refresh().slotsById()];
  const rowOf = new Map(slots.map((slot, row) => [store.entry(slot).id, row]));
  const { encoder } = new StoredFilter(store, readManifest(store)!);
  const code = new Int16Array(KEY_SIZE + SKETCH_BYTES);
  const keyOf = ({ words }: Signature): Int16Array => (encoder.encode(words, code), code.slice(0, KEY_SIZE));
  writeRows(
    join(folder, 'keys.npy'),
    slots.map((slot) => keyOf(store.signature(slot))),
    KEY_SIZE,
  );
  writeRows(join(folder, 'query-keys.npy'), queries.map(keyOf), KEY_SIZE);

  const values = queries.map((query) => signatureValues(profile, query));
  const [{ global, fragments }] = values;
  writeRows(
    join(folder, 'query-global.npy'),
    values.map((query) => query.global),
    global.length,
  );
  writeRows(
    join(folder, 'query-fragments.npy'),
    values.map((query) => query.fragments.flat()),
    FRAGMENTS,
    fragments[0].length,
  );
  const task = {
    ...index.defaults,
    truth: truth.map((ids) => ids.map((id) => rowOf.get(id))),
    shuffles: poseShuffles().map((shuffle) => [...shuffle]),
    // They end the global block in every profile that has them.
    anyPoseValues: profile.global.reduce((sum, { anyPose, size }) => sum + (anyPose ? size : 0), 0),
    scanned: SCANNED,
    buildThreads: availableParallelism(),
  };
  writeFileSync(join(folder, 'task.json'), JSON.stringify(task));
}
