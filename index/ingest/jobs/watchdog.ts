// A thread that ends its worker process once the parent is gone, even in the middle of an endless file.
import { workerData as parent } from 'node:worker_threads';

setInterval(() => {
  if (process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, 250);
