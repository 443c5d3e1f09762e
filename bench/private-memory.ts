// A process's memory apart from mapped files, on Linux. A thread samples it, so a busy main thread hides no peak.
import { readFileSync } from 'node:fs';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

const INTERVAL_MS = 20;

/** Starts watching. The function that it returns stops, and gives the peak in megabytes. */
export function watchPrivateMemory(): () => Promise<number> {
  const peak = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), { workerData: peak });
  return async () => {
    await worker.terminate();
    return Math.round((peak[0] * 1024) / 1e6);
  };
}

if (!isMainThread) {
  const peak = workerData as Int32Array;
  setInterval(() => {
    const kibibytes = Number(/RssAnon:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'latin1'))![1]);
    peak[0] = Math.max(peak[0], kibibytes);
  }, INTERVAL_MS);
}
