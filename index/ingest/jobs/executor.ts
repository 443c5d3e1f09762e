import type { Unit } from '../../../engine/formats/units.js';
import type { MeshInput } from '../../../engine/mesh.js';
import type { Profile } from '../../../engine/profile.js';
import type { Shape } from '../../../engine/shape.js';
import type { FailedReading } from '../files/read-source.js';
import type { FileRef, Source } from '../source.js';

/** One model to extract. */
export type Job = {
  /** About how many bytes the model has, which decides its share of time and memory. */
  size: number;
  /** When to give up on it, in place of the executor's own limit. */
  seconds?: number;
} & (
  | {
      file: FileRef;
      /** Asks for the source alone, to learn whether the content is known. */ probe?: boolean;
    }
  | { bytes: Uint8Array; name: string; units?: Unit }
  | { mesh: MeshInput; units?: Unit }
);

export type FileJob = Extract<Job, { file: FileRef }>;

/** A shape unless the job was a probe, and a source if it named a file. */
export type Outcome = { shape?: Shape; source?: Source } | FailedReading;

/** Runs jobs somewhere else: in processes on this machine, or through a queue. */
export interface Executor {
  /** How many jobs to keep in flight so that no worker waits. */
  readonly capacity: number;
  /** A bad model is an outcome. This rejects only if no job could run, or after an abort. */
  run(job: Job, profile: Profile, signal?: AbortSignal): Promise<Outcome>;
  close(): Promise<void>;
}
