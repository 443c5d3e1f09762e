// Runs search.py beside this process, so that the two can take turns.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export interface Timing {
  recall: number;
  ms: number;
}

export type Point = Timing & { name: string };

export interface Sweep {
  build: string;
  points: Point[];
  fullScan: Timing;
  boundedScan: Timing;
}

export interface Peers {
  sweep: Sweep;
  /** Times the fastest settings that reached the target, once each. */
  timeFinalists(): Promise<Point[]>;
  close(): void;
}

/** Sweeps the peers' settings on a folder that `writeTask` wrote. They then wait, using no processor time. */
export async function startPeers(python: string, folder: string): Promise<Peers> {
  const script = fileURLToPath(new URL('../../../bench/peers/search.py', import.meta.url));
  // These two make OpenBLAS use slower code.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const child = spawn(python, ['-P', script, folder], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function read<T>(): Promise<T> {
    const { done, value } = await lines.next();
    if (done) throw new Error('the peers ended early');
    return JSON.parse(value);
  }
  return {
    sweep: await read(),
    timeFinalists: () => (child.stdin.write('\n'), read()),
    close: () => void child.stdin.end(),
  };
}
