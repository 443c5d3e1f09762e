// Models become queries here. The extractor is loaded only then, so that a search by id starts quickly.
import type { Profile } from '../../engine/profile.js';
import type { Shape } from '../../engine/shape.js';
import type { JobOptions } from '../progress.js';
import { checkFlag } from './arguments.js';
import type { ExtractOptions, Model } from './types.js';

export async function extractModel(profile: Profile, model: Model, options: ExtractOptions): Promise<Shape> {
  const { units, inProcess, signal } = options;
  signal?.throwIfAborted();
  const { extractInProcess, Extractor } = await import('../ingest/extractor.js');
  const input = { ...model, units: model?.units ?? units };
  return checkFlag('inProcess', inProcess)
    ? extractInProcess(input, profile)
    : Extractor.shared.extract(input, profile, { signal });
}

/** Extracts as many at once as keeps every worker busy. `take` gets each model's outcome, and must await it. */
export async function extractModels(
  profile: Profile,
  models: Model[],
  options: ExtractOptions & JobOptions,
  take: (shape: Promise<Shape>, position: number) => Promise<void>,
): Promise<void> {
  if (models.length === 0) return;
  const { Extractor } = await import('../ingest/extractor.js');
  const { forEachConcurrently } = await import('../ingest/jobs/concurrently.js');
  const capacity = (): number => (options.inProcess ? 1 : Extractor.shared.capacity);
  let done = 0;
  await forEachConcurrently(models, { capacity, signal: options.signal }, async (model, signal, position) => {
    await take(extractModel(profile, model, { ...options, signal }), position);
    options.onProgress?.({ stage: 'extracting', done: ++done, total: models.length });
  });
}
