import type { Mesh } from '../../engine/mesh.js';
import type { Profile } from '../../engine/profile.js';
import type { Shape } from '../../engine/shape.js';
import type { JobOptions } from '../progress.js';
import { errorOf, failureOf, type Failure } from './failure.js';
import { forEachConcurrently } from './jobs/concurrently.js';
import type { Outcome } from './jobs/executor.js';
import { LocalExecutor } from './jobs/local-executor.js';
import type { WorkerOptions } from './jobs/worker-options.js';
import { bytesHeldBy, jobOf, labelOf, type ModelInput } from './model-input.js';
import type { Source } from './source.js';

/** A shape, with its source if it came from a file, or why there is none. */
export type Extraction = { shape: Shape; source?: Source } | { failure: Failure };

/** Throws unless the profile's signatures can be made from meshes. */
export async function checkProfile(profile: Profile): Promise<void> {
  (await import('../../engine/extract.js')).checkExtractable(profile);
}

function shapeOf(outcome: Outcome, input: ModelInput): Shape {
  if ('failure' in outcome) throw errorOf(outcome.failure, labelOf(input));
  return outcome.shape!;
}

/** Extracts one model on this thread, which spares a short-lived process the start of a worker. */
export async function extractInProcess(input: ModelInput, profile: Profile): Promise<Shape> {
  await checkProfile(profile);
  const { runJob } = await import('./jobs/run-job.js');
  return shapeOf(await runJob(jobOf(input), profile), input);
}

/** Reads the mesh of any input on this thread. */
export async function loadModel(input: ModelInput): Promise<Mesh> {
  const { loadJob } = await import('./jobs/run-job.js');
  const loaded = await loadJob(jobOf(input));
  if ('failure' in loaded) throw errorOf(loaded.failure, labelOf(input));
  return loaded.mesh!;
}

/**
 * Extracts shapes in worker processes, with no index. The workers start when they are first needed,
 * leave after a minute without work, and never keep this process alive.
 *
 * @example
 * const { signature } = await new Extractor().extract({ path: 'bracket.stl' }, getProfile('fused'));
 */
export class Extractor {
  private static common: Extractor | undefined;
  private readonly executor: LocalExecutor;

  constructor({ workers, timeoutSeconds }: WorkerOptions = {}) {
    this.executor = new LocalExecutor({ workers, timeoutSeconds });
  }

  /** One for the whole process, with default options, so that calls in a loop reuse its workers. */
  static get shared(): Extractor {
    return (Extractor.common ??= new Extractor());
  }

  /** Throws a coded error, which begins with the input's name, if the model cannot be used. */
  async extract(input: ModelInput, profile: Profile, { signal }: JobOptions = {}): Promise<Shape> {
    await checkProfile(profile);
    return shapeOf(await this.executor.run(jobOf(input), profile, signal), input);
  }

  /** Extracts many models, and hands each to `take` as it is done, with its position among the inputs. */
  async extractEach<Input extends ModelInput>(
    inputs: Iterable<Input> | AsyncIterable<Input>,
    profile: Profile,
    take: (extraction: Extraction, input: Input, position: number) => void | Promise<void>,
    { signal, onProgress }: JobOptions = {},
  ): Promise<void> {
    await checkProfile(profile);
    const total = Array.isArray(inputs) ? inputs.length : undefined;
    let done = 0;
    const limits = { capacity: () => this.capacity, bytesOf: bytesHeldBy, signal };
    await forEachConcurrently<Input>(inputs, limits, async (input, signal, position) => {
      await take(await this.attempt(input, profile, signal), input, position);
      onProgress?.({ stage: 'extracting', done: ++done, total });
    });
  }

  /** Ends the workers now. Extractions that are under way fail. */
  close(): Promise<void> {
    if (this === Extractor.common) Extractor.common = undefined;
    return this.executor.close();
  }

  /** @internal */
  get capacity(): number {
    return this.executor.capacity;
  }

  /** @internal */
  async attempt(input: ModelInput, profile: Profile, signal: AbortSignal): Promise<Extraction> {
    let job;
    try {
      job = jobOf(input);
    } catch (error) {
      return { failure: failureOf(error, '') };
    }
    return (await this.executor.run(job, profile, signal)) as Extraction;
  }
}
