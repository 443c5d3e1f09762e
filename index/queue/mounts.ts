// The builder and a worker may see the same storage under different paths.
import { isAbsolute, join, relative, resolve } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { isWithin } from '../ingest/files/paths.js';
import { sizeIn, statsOf } from '../ingest/files/versions.js';
import type { FileJob, Outcome } from '../ingest/jobs/executor.js';
import type { Versions } from '../ingest/source.js';

/** Translates paths from the builder's view to a worker's, and back. */
export class Mounts {
  private readonly inward: [string, string][];
  private readonly outward: [string, string][];

  /** `map` gives, for folders as the builder sees them, where they are on this machine. */
  constructor(map: Record<string, string>) {
    this.inward = Object.entries(map).map(([there, here]) => {
      if (!isAbsolute(there)) {
        throw new OctomatchError(
          'INVALID_ARGUMENT',
          `the builder's folder is ${there}; expected an absolute path`,
        );
      }
      if (!statsOf(here)?.isDirectory())
        throw new OctomatchError('ROOT_UNAVAILABLE', `${here} is not a folder`);
      return [resolve(there), resolve(here)];
    });
    this.outward = this.inward.map(([there, here]) => [here, there]);
  }

  localJob(job: FileJob): FileJob {
    const { path, root } = job.file;
    return {
      ...job,
      file: { ...job.file, path: translate(this.inward, path), root: root && translate(this.inward, root) },
    };
  }

  /** The builder keeps its own path of the model, so only those of the side files need to go back. */
  remoteOutcome(outcome: Outcome): Outcome {
    const versions: Versions | undefined = 'failure' in outcome ? outcome.versions : outcome.source;
    for (const sideFile of versions?.sideFiles ?? []) sideFile[0] = translate(this.outward, sideFile[0]);
    return outcome;
  }
}

/** The longest folder that holds the path decides. */
function translate(pairs: [string, string][], path: string): string {
  const [pair] = pairs.filter(([from]) => isWithin(from, path)).sort((a, b) => b[0].length - a[0].length);
  return pair ? join(pair[1], relative(pair[0], path)) : path;
}

/** Holds what a worker saw of a file against what this machine sees, so that a wrong mount cannot pass. */
export function confirm({ file: { path } }: FileJob, outcome: Outcome, host: string): Outcome {
  const version = 'failure' in outcome ? outcome.versions?.version : outcome.source!.version;
  const stats = statsOf(path);
  if (version === undefined || !stats || sizeIn(version) === stats.size) return outcome;
  if (version === '') {
    const advice = 'mount the storage there, or tell the worker where it is with --map';
    throw new OctomatchError('ROOT_UNAVAILABLE', `the worker on ${host} cannot see ${path}; ${advice}`);
  }
  const reason = `the worker on ${host} read ${sizeIn(version)} bytes, and the file has ${stats.size} here`;
  return { failure: { code: 'UNREADABLE_FILE', reason } };
}
