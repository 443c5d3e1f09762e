import type { Unit } from '../../../engine/formats/units.js';
import type { Profile } from '../../../engine/profile.js';
import type { JobOptions } from '../../progress.js';
import type { Skipped } from '../failure.js';
import type { WorkerOptions } from '../jobs/worker-options.js';

export const DEFAULT_QUEUE_WAIT_SECONDS = 30;

export interface BuildOptions extends JobOptions, WorkerOptions {
  /** The profile of a new index. An index that has another is refused. */
  profile?: string | Profile;
  /** More paths, as from a list: one that is missing is skipped, where a missing one of `paths` is an error. */
  files?: string[];
  /** Globs of files and folders to leave out. They replace those that the roots remember. */
  exclude?: string[];
  /** The unit of files that state none. The roots remember it, and `null` takes it back. */
  units?: Unit | null;
  /** Removes shapes whose files are gone or excluded, from folders that were listed without error. */
  prune?: boolean;
  /** Lets `prune` remove more than a tenth of the index. */
  force?: boolean;
  /** Reports what would be done, and changes nothing. New files are not parsed, so all count as added. */
  dryRun?: boolean;
  /** Reads files that failed before, although they have not changed. */
  retry?: boolean;
  /** The URL of a Redis or Valkey server, whose workers then do the extraction; see `runQueueWorker`. */
  queue?: string;
  /** How long to wait for a worker, or for a server that has gone away. The default is 30. */
  queueWaitSeconds?: number;
  /** Is told when the build has to wait for the queue. */
  onNotice?: (message: string) => void;
}

export interface BuildReport {
  added: number;
  updated: number;
  unchanged: number;
  /** Files that were renamed or moved. Their shapes have new ids, and the same metadata. */
  moved: number;
  removed: number;
  removedIds: string[];
  /** How many shapes `prune` would remove. Absent after a prune, and if the build saw under half of a large index. */
  prunable?: number;
  /** Set on a dry run whose prune would need `force`. */
  needsForce?: true;
  /** By path. A file that was indexed before keeps its shape. */
  skipped: Skipped[];
  /** How many other files there are, by extension. */
  unsupported: Record<string, number>;
}
