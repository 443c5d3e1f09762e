import { Worker } from 'node:worker_threads';
import { messageOf, OctomatchError, type ErrorCode } from '../../engine/errors.js';
import type { Searcher, SharedGraph } from '../search/searcher.js';
import type { Settings } from './settings.js';
import type { Subject } from './subject.js';
import type { Answer, Found } from './types.js';

export interface Setup {
  path: string;
  settings: Settings;
  graph: SharedGraph | undefined;
}

/** An error loses its class and its code between threads. */
export type Fault = { code: ErrorCode; message: string };

/** The answers to one chunk, or what went wrong with all of it. */
export type Reply = (Found | Fault)[] | Fault;

const errorOf = ({ code, message }: Fault): OctomatchError => new OctomatchError(code, message);

/** Each thread walks the shared graph in a room of its own, also when batches overlap. */
const takenRooms = new Set<number>();

/** A thread that opens an index for reading, and answers chunks of one batch in the order they are sent. */
export class SearchThread {
  private readonly worker: Worker;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private readonly ended: Promise<void>;
  private fault: Fault | undefined;

  constructor(path: string, searcher: Searcher, settings: Settings) {
    let room = 1;
    while (takenRooms.has(room)) room++;
    // An exact search never walks the graph, which would be loaded to be shared.
    const setup: Setup = {
      path,
      settings,
      graph: settings.recall < 1 ? searcher.shareGraph(room) : undefined,
    };
    // The parent's flags, such as --eval, are not meant for it.
    this.worker = new Worker(new URL('./search-worker.js', import.meta.url), {
      workerData: setup,
      execArgv: [],
    });
    takenRooms.add(room);
    this.worker.on('exit', () => takenRooms.delete(room));
    this.worker.on('message', (reply: Reply) => this.waiting.shift()?.(reply));
    this.worker.on('error', (error) => this.fail(messageOf(error)));
    this.ended = new Promise((resolve) => this.worker.on('exit', () => resolve(this.fail('it ended early'))));
  }

  async answer(subjects: Subject[]): Promise<Answer[]> {
    if (this.fault) throw errorOf(this.fault);
    this.worker.postMessage(subjects);
    const reply = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if (!Array.isArray(reply)) throw errorOf(reply);
    return reply.map((each) => ('code' in each ? { error: errorOf(each) } : each));
  }

  /** Lets the thread close its index first, since one that is cut off would leave a reader behind. */
  close(): Promise<void> {
    this.worker.postMessage(null);
    return this.ended;
  }

  private fail(reason: string): void {
    this.fault ??= { code: 'WORKER_FAILED', message: `a search thread failed: ${reason}` };
    for (const resolve of this.waiting.splice(0)) resolve(this.fault);
  }
}
