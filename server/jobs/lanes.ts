import { availableParallelism } from 'node:os';
import { LIMITS } from '../limits.js';
import { Lane } from './lane.js';
import type { Model } from './model.js';

/** These are tessellated as they are read, which takes about this many times as long for each byte. */
const TESSELLATED = /\.(ste?p|ige?s)$/i;
const TESSELLATION_COST = 40;
const STL_TRIANGLE_BYTES = 50;

/** All the work that is kept off the event loop, sorted so that a slow job never holds up a quick one. */
export class Lanes {
  /** Searches that may scan the collection. */
  readonly scans: Lane;
  /** Aligning even small meshes can take seconds. */
  readonly alignments: Lane;
  readonly duplicates: Lane;
  private readonly smallModels: Lane;
  /** It has one worker, so that only one huge mesh is in memory at a time. */
  private readonly largeModels: Lane;

  constructor(indexPath: string, maxWaiting: number) {
    const workers = Math.min(4, Math.max(2, availableParallelism()));
    const shared = { indexPath, maxWaiting, timeoutMs: LIMITS.jobMs };
    this.scans = new Lane({ ...shared, workers, niceness: 0 });
    this.smallModels = new Lane({ ...shared, workers, niceness: 2 });
    this.largeModels = new Lane({ ...shared, workers: 1, niceness: 10 });
    this.alignments = new Lane({ ...shared, workers: 2, niceness: 10 });
    this.duplicates = new Lane({ indexPath, maxWaiting: 3, workers: 1, niceness: 10 });
  }

  /** The lane for a job that reads this model. */
  forModel({ name, bytes, triangles = 0 }: Model): Lane {
    // A small file can hold a large mesh, compressed or in a side file.
    const cost = Math.max(
      bytes * (TESSELLATED.test(name) ? TESSELLATION_COST : 1),
      STL_TRIANGLE_BYTES * triangles,
    );
    return cost > LIMITS.smallModelBytes ? this.largeModels : this.smallModels;
  }

  async close(): Promise<void> {
    const lanes = [this.scans, this.alignments, this.duplicates, this.smallModels, this.largeModels];
    await Promise.all(lanes.map((lane) => lane.close()));
  }
}
