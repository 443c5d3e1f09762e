// Ties the life of a pool's worker process to its parent's.
import { Worker } from 'node:worker_threads';

// Ctrl-C reaches the whole process group. The parent decides what stops, and no file is to blame.
process.on('SIGINT', () => {});

new Worker(new URL('./watchdog.js', import.meta.url), { workerData: Number(process.argv[2]) }).unref();
