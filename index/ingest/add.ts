import type { Measures } from '../../engine/shape.js';
import { checkSums, type Signature } from '../../engine/signature.js';
import { checkMetadata } from '../metadata/set-metadata.js';
import type { JobOptions } from '../progress.js';
import { checkObject } from '../query/arguments.js';
import { checkQuery } from '../query/subject.js';
import type { AnySignature } from '../query/types.js';
import type { ShapeIndex } from '../shape-index.js';
import { checkId, type Entry, type Metadata } from '../store/entry.js';
import { Committer } from './committer.js';
import { checkProfile, Extractor } from './extractor.js';
import { failureOf, type Failure, type Skipped } from './failure.js';
import { forEachConcurrently } from './jobs/concurrently.js';
import type { WorkerOptions } from './jobs/worker-options.js';
import { bytesHeldBy, idOfPath, labelOf, type ModelInput } from './model-input.js';

export type AddInput = (ModelInput | { signature: AnySignature; measures?: Measures }) & {
  /** By default a file's real path, or the `name` of bytes. A mesh or a signature needs one. */
  id?: string;
  /** Left out, a replaced shape keeps what it had. */
  metadata?: Metadata;
};

export interface AddOptions extends JobOptions, WorkerOptions {}

export interface AddReport {
  added: number;
  /** Shapes that replaced one of the same id. */
  updated: number;
  /** In the order of the inputs. `position` counts them from 0. */
  skipped: (Skipped & { position: number })[];
}

type Given = { signature: Signature; measures?: Measures };
type Prepared = { entry: Entry; signature: Signature } | { failure: Failure };

function idOf(input: AddInput): string {
  const { id, path, name } = (input ?? {}) as { id?: string; path?: string; name?: string };
  return checkId(id ?? (typeof path === 'string' ? idOfPath(path) : name));
}

/**
 * Adds shapes, replacing those of the same id; of two inputs with one id, the later stays. Inputs are read
 * as they are needed, extracted in worker processes and committed in batches. A bad one is skipped.
 *
 * @example
 * const { skipped } = await addShapes(index, [{ path: 'lid.stl', id: 'P-1042', metadata: { rev: 'B' } }]);
 */
export async function addShapes(
  index: ShapeIndex,
  inputs: Iterable<AddInput> | AsyncIterable<AddInput>,
  options: AddOptions = {},
): Promise<AddReport> {
  const { store, profile } = index;
  const { signal, onProgress } = options;
  // A closed or read-only index is refused before any work is done.
  store.write(() => {});
  const ownsWorkers = options.workers !== undefined || options.timeoutSeconds !== undefined;
  const extractor = ownsWorkers ? new Extractor(options) : Extractor.shared;
  const committer = new Committer(store);
  const report: AddReport = { added: 0, updated: 0, skipped: [] };
  let extractable: Promise<void> | undefined;

  const extract = async (input: ModelInput, entry: Entry, signal: AbortSignal): Promise<Prepared> => {
    await (extractable ??= checkProfile(profile));
    const extraction = await extractor.attempt(input, profile, signal);
    if ('failure' in extraction) return extraction;
    const { shape, source } = extraction;
    return { entry: { ...entry, measures: shape.measures, source }, signature: shape.signature };
  };

  const put = (entry: Entry, signature: Signature): void =>
    committer.push((writer) => {
      const slot = store.slotOf(entry.id);
      const metadata = entry.metadata ?? (slot === undefined ? undefined : store.entry(slot).metadata);
      report[writer.put({ ...entry, metadata }, signature) ? 'updated' : 'added']++;
    });

  /** For each id in flight, the latest input to have it. Each waits for the one before. */
  const latest = new Map<string, Promise<void>>();
  const addOne = async (input: AddInput, signal: AbortSignal, position: number): Promise<void> => {
    const skip = ({ code, reason }: Failure): void => {
      const path = String(labelOf(input) ?? input?.id ?? `input ${position}`);
      report.skipped.push({ path, code, reason, position });
    };
    let entry: Entry;
    let given: Given | undefined;
    try {
      entry = {
        id: idOf(checkObject('the input', input)),
        metadata: input.metadata === undefined ? undefined : structuredClone(checkMetadata(input.metadata)),
      };
      if ('signature' in input)
        given = checkQuery(profile, { signature: input.signature, measures: input.measures }) as Given;
      if (given) checkSums(profile, given.signature);
    } catch (error) {
      return skip(failureOf(error, ''));
    }
    const preparing: Prepared | Promise<Prepared> = given
      ? { entry: { ...entry, measures: given.measures }, signature: given.signature }
      : extract(input as ModelInput, entry, signal);
    const stored = Promise.all([preparing, latest.get(entry.id)]).then(([prepared]) =>
      'failure' in prepared ? skip(prepared.failure) : put(prepared.entry, prepared.signature),
    );
    latest.set(entry.id, stored);
    await stored;
    if (latest.get(entry.id) === stored) latest.delete(entry.id);
  };

  const total = Array.isArray(inputs) ? inputs.length : undefined;
  let done = 0;
  try {
    const limits = { capacity: () => extractor.capacity, bytesOf: bytesHeldBy, signal };
    await forEachConcurrently<AddInput>(inputs, limits, async (input, signal, position) => {
      await addOne(input, signal, position);
      onProgress?.({ stage: 'adding', done: ++done, total });
    });
  } finally {
    if (ownsWorkers) await extractor.close();
    committer.flush();
  }
  await index.optimize({ signal, onProgress });
  report.skipped.sort((a, b) => a.position - b.position);
  return report;
}
