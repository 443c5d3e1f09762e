import { addTallies, type Tally } from '../../engine/evaluation/quality.js';
import { layoutOf } from '../../engine/layout.js';
import type { Matching } from '../../engine/profile.js';
import { LONGEST_LOOKUP } from '../../engine/rerank/rerank.js';
import type { JobOptions } from '../progress.js';
import type { Collection } from './collection.js';
import type { RowWriter } from './matrix-file.js';
import type { Batch, Judged, Plan } from './ranker.js';

export interface RankOptions extends JobOptions {
  matching: Matching;
  rerank: boolean;
  sweep: boolean;
  workers: number;
  /** Is given the matrix, some rows at a time and in order. */
  writeRows?: RowWriter;
}

export interface Tallies {
  /** Of the distance alone. */
  plain: Tally;
  /** Of the final ranking: for all queries, and by label. */
  final: Tally;
  classes: Map<number, Tally>;
  cells: Tally[];
}

const BATCH = 16;

function planOf({ measured: profile, members }: Collection, options: RankOptions): Plan {
  const size = layoutOf(profile).words;
  const words = new Uint16Array(new SharedArrayBuffer(2 * size * members.length));
  members.forEach(({ signature }, i) => words.set(signature.words, i * size));
  return {
    profile,
    matching: options.matching,
    ids: members.map(({ id }) => id),
    labels: Int32Array.from(members, ({ label }) => label),
    words,
    ...(options.rerank && {
      neighbours: new Float64Array(new SharedArrayBuffer(16 * LONGEST_LOOKUP * members.length)),
    }),
    sweep: options.sweep,
    keepRows: !!options.writeRows,
  };
}

/** Ranks the whole collection for each of its shapes, on several threads. The result is the same on any number. */
export async function rankAll(collection: Collection, options: RankOptions): Promise<Tallies> {
  const { signal, onProgress } = options;
  const total = collection.members.length;
  const batches = Array.from({ length: Math.ceil(total / BATCH) }, (_, i): Batch => ({
    start: i * BATCH,
    end: Math.min((i + 1) * BATCH, total),
  }));
  const threads = Math.min(options.workers, batches.length);
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: new URL('./ranker-thread.js', import.meta.url).href,
    workerData: planOf(collection, options),
    minThreads: threads,
    maxThreads: threads,
    // A thread would otherwise inherit flags that only suit the main program, such as --input-type.
    execArgv: [],
  });

  // A thread that dies between batches leaves the waiting ones with nobody to run them.
  pool.on('error', () => pool.cancelPendingTasks());

  /** Hands over each batch's result in order, with only a few under way, so that results never pile up. */
  async function run<Result>(
    name: string,
    stage: string,
    take?: (result: Result) => Promise<void>,
  ): Promise<void> {
    const running: Promise<Result>[] = [];
    let started = 0;
    for (const { end } of batches) {
      signal?.throwIfAborted();
      while (started < batches.length && running.length < 3 * threads) {
        running.push(pool.run(batches[started++], { name }));
        // A batch that is abandoned must not count as an unhandled rejection.
        running.at(-1)!.catch(() => {});
      }
      const result = await running.shift()!;
      await take?.(result);
      onProgress?.({ stage, done: end, total });
    }
  }

  try {
    if (options.rerank) await run('findNeighbours', 'finding neighbours');
    let plain: Tally | undefined;
    let final: Tally | undefined;
    const classes = new Map<number, Tally>();
    const cells: Tally[] = [];
    await run('judge', 'ranking', async (judged: Judged) => {
      for (const query of judged.queries) {
        plain = addTallies(plain, query.plain);
        final = addTallies(final, query.final);
        classes.set(query.label, addTallies(classes.get(query.label), query.final));
      }
      judged.cells.forEach((cell, i) => (cells[i] = addTallies(cells[i], cell)));
      await options.writeRows?.(judged.rows!);
    });
    return { plain: plain!, final: final!, classes, cells };
  } finally {
    await pool.destroy();
  }
}
