import { setMaxListeners } from 'node:events';
import type { Tinypool } from 'tinypool';
import { messageOf, OctomatchError } from '../../engine/errors.js';
import type { Alignment, MatchOptions } from '../../engine/geometry/alignment/verdict.js';
import type { Mesh } from '../../engine/mesh.js';
import type { Source } from '../ingest/source.js';
import type { Matched } from './alignment-worker.js';

/** Aligns meshes in worker threads, which start with the first pair. A large pair can take many seconds. */
export class AlignmentPool {
  private readonly workers: number;
  private readonly closing: AbortController = new AbortController();
  private readonly signal: AbortSignal;
  private pool: Promise<Tinypool> | undefined;

  constructor(workers: number, signal?: AbortSignal) {
    this.workers = workers;
    this.signal = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Reads two indexed files, and runs `matchMeshes` if both are as they were. */
  match(sources: [Source, Source], options: MatchOptions): Promise<Matched> {
    return this.run('match', { sources, options });
  }

  /** Runs `alignMeshes`. */
  align(meshes: [Mesh, Mesh], options: MatchOptions): Promise<Alignment> {
    return this.run('align', { meshes, options });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await (await this.pool)?.destroy();
  }

  private async run<Result>(name: string, task: object): Promise<Result> {
    const { signal } = this;
    signal.throwIfAborted();
    const pool = await (this.pool ??= startPool(this.workers));
    try {
      return await pool.run(task, { name, signal });
    } catch (cause) {
      signal.throwIfAborted();
      throw new OctomatchError('WORKER_FAILED', `aligning two meshes failed: ${messageOf(cause)}`, { cause });
    }
  }
}

async function startPool(workers: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const filename = new URL('./alignment-worker.js', import.meta.url).href;
  // A worker that stays keeps its prepared meshes. The parent's flags, such as --eval, are not meant for it.
  return new Tinypool({ filename, minThreads: 0, maxThreads: workers, idleTimeout: 60_000, execArgv: [] });
}
