// What a `SearchThread` runs.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { OctomatchError } from '../../engine/errors.js';
import { Searcher } from '../search/searcher.js';
import { Store } from '../store/store.js';
import { answer } from './answer.js';
import { Finder } from './finder.js';
import type { Fault, Reply, Setup } from './search-thread.js';
import type { Subject } from './subject.js';
import type { Found } from './types.js';

const { path, settings, graph }: Setup = workerData;
const store = new Store(path, 'read');
const searcher = new Searcher(store);
searcher.adoptGraph(graph);
const finder = new Finder(store, searcher);

const faultOf = ({ code, message }: OctomatchError): Fault => ({ code, message });

async function replyTo(subjects: Subject[]): Promise<Reply> {
  const answers: (Found | Fault)[] = [];
  try {
    for (const subject of subjects) {
      const found = await answer(store, finder, subject, settings);
      answers.push(found.error ? faultOf(found.error) : found);
    }
    return answers;
  } catch (error) {
    if (error instanceof OctomatchError) return faultOf(error);
    throw error;
  }
}

try {
  for await (const [subjects] of on(parentPort!, 'message')) {
    if (!subjects) break;
    parentPort!.postMessage(await replyTo(subjects));
  }
} finally {
  await store.close();
  parentPort!.close();
}
