import type { Tinypool } from 'tinypool';

const IDLE_MS = 60_000;

/** A pool of child processes that start when they are needed. What they run must import `attach.ts`. */
export async function startPool(workers: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    runtime: 'child_process',
    serialization: 'advanced',
    minThreads: 0,
    maxThreads: workers,
    idleTimeout: IDLE_MS,
    env: process.env as Record<string, string>,
    argv: [String(process.pid)],
    // The parent's flags, such as --eval or --inspect, are not meant for the workers.
    execArgv: [],
  });
  // A worker died with no job, perhaps as it started. Jobs that waited for it would wait for ever.
  pool.on('error', () => pool.cancelPendingTasks());
  return pool;
}
