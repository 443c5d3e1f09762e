import { Kernel, MAX_PAGES } from './kernel.js';

/** Values in a key, and in one fragment's sketch. The kernel is compiled for these. */
export const KEY_SIZE = 128;
export const SKETCH_SIZE = 16;
export const SKETCH_BYTES = 8 * SKETCH_SIZE;
/** Bytes in a summary, and how many of them share one step. */
export const SUMMARY_SIZE = 256;
export const STEP_RUN = 16;
/** Room for one node's links on one level. A shorter list ends with `NONE`. */
export const LINKS = 32;
export const NONE = 0xffffffff;

interface Exports {
  attachGraph(keys: number, sketches: number, summaries: number, twins: number, nodes: number): void;
  attachRoom(...addresses: number[]): void;
  walk(
    levels: number,
    links: number,
    k: number,
    reach: number,
    budget: number,
    hidden: number,
    out: number,
  ): number;
  estimate(rows: number, count: number, parts: number, bounds: number, locals: number): void;
  boundAll(count: number, bounds: number): void;
}

export interface GraphSize {
  /** One row a shape. The first rows are the nodes; each later row has the key of one of them. */
  rows: number;
  /** Nodes on each level, from the bottom; each holds the first of the one below. `[0]` if rows are only scanned. */
  levels: number[];
}

/** All that a thread needs to walk a graph. It can be posted to a worker, which then shares the memory. */
export interface GraphHandle {
  memory: WebAssembly.Memory;
  size: GraphSize;
  /** Which thread's room to work in. */
  room: number;
}

/** A graph as flat arrays. Views of one stretch of memory, which `bytes` spans. */
export interface GraphArrays {
  bytes: Uint8Array;
  keys: Int8Array;
  sketches: Int8Array;
  summaries: Uint8Array;
  /** Each row's slot in the store. */
  slots: Uint32Array;
  /** The next row with the same key, or `NONE`. */
  twins: Uint32Array;
  links: Uint32Array[];
}

export interface Walk {
  k: number;
  /** How far past the k-th nearest key to go, as a share of its distance. */
  reach: number;
  /** The most nodes to expand before giving up. */
  budget: number;
  /** A node to treat as absent. */
  hidden?: number;
}

interface Room extends Record<'best' | 'found' | 'bounds' | 'levelTable', Uint32Array> {
  code: Int16Array;
  summary: Uint8Array;
  steps: Int16Array;
  open: Uint8Array;
  locals: Float32Array;
  scratch: number[];
}

/** One thread's access to a graph in shared memory. */
export class GraphKernel {
  readonly handle: GraphHandle;
  readonly arrays: GraphArrays;
  /** Write the query here: its key and then its sketch, its summary, and the summary's steps. */
  readonly query: { code: Int16Array; summary: Uint8Array; steps: Int16Array };
  /** Write here which rows may be results. Closed rows are still walked through. */
  readonly open: Uint8Array;
  /** The rows that `walk` found, and what `estimate` gives for each. */
  readonly found: Uint32Array;
  readonly bounds: Uint32Array;
  readonly locals: Float32Array;

  /** The squared distances of the k nearest keys that `walk` found, in order. */
  readonly nearestKeys: Uint32Array;

  private readonly run: Exports;
  private readonly levelTable: number;

  /** An empty graph, to be filled through `arrays`. */
  static create(size: GraphSize): GraphKernel {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
    return new GraphKernel({ memory, size, room: 0 });
  }

  constructor(handle: GraphHandle) {
    const { rows, levels } = handle.size;
    const [nodes] = levels;
    const kernel = new Kernel<Exports>('graph', handle.memory);
    const start = kernel.top;
    const keys = kernel.array(Int8Array, nodes * KEY_SIZE);
    const sketches = kernel.array(Int8Array, rows * SKETCH_BYTES);
    const summaries = kernel.array(Uint8Array, rows * SUMMARY_SIZE);
    const slots = kernel.array(Uint32Array, rows);
    const twins = kernel.array(Uint32Array, rows);
    const links = levels.map((count) => kernel.array(Uint32Array, count * LINKS));
    this.arrays = {
      bytes: kernel.view(Uint8Array, start, kernel.top - start),
      keys,
      sketches,
      summaries,
      slots,
      twins,
      links,
    };
    this.handle = handle;
    this.run = kernel.exports;
    this.run.attachGraph(keys.byteOffset, sketches.byteOffset, summaries.byteOffset, twins.byteOffset, nodes);

    // Each thread's room is sized for the worst case; pages that it never touches cost nothing.
    const allocateRoom = (): Room => ({
      code: kernel.array(Int16Array, KEY_SIZE + SKETCH_BYTES),
      summary: kernel.array(Uint8Array, SUMMARY_SIZE),
      steps: kernel.array(Int16Array, SUMMARY_SIZE / STEP_RUN),
      open: kernel.array(Uint8Array, rows),
      best: kernel.array(Uint32Array, nodes),
      found: kernel.array(Uint32Array, rows),
      bounds: kernel.array(Uint32Array, rows),
      locals: kernel.array(Float32Array, rows),
      levelTable: kernel.array(Uint32Array, 2 * levels.length),
      scratch: [nodes / 8 + 1, 8 * nodes + 16, 4 * LINKS + 4].map((bytes) => kernel.allocate(bytes)),
    });
    for (let before = 0; before < handle.room; before++) allocateRoom();
    const { code, summary, steps, open, best, found, bounds, locals, levelTable, scratch } = allocateRoom();
    const [seen, heap, fresh] = scratch;
    this.run.attachRoom(code.byteOffset, open.byteOffset, seen, heap, best.byteOffset, fresh);
    this.query = { code, summary, steps };
    this.open = open;
    this.found = found;
    this.bounds = bounds;
    this.locals = locals;
    this.nearestKeys = best;
    this.levelTable = levelTable.byteOffset;
    levelTable.set(
      links
        .slice(1)
        .reverse()
        .flatMap((level) => [level.byteOffset, level.length / LINKS]),
    );
  }

  /** Fills `found`, and gives how many rows it holds, or -1 if the walk gave up. */
  walk({ k, reach, budget, hidden = NONE }: Walk): number {
    if (k >= this.handle.size.levels[0]) return -1;
    const bottom = this.arrays.links[0].byteOffset;
    return this.run.walk(this.levelTable, bottom, k, reach, budget, hidden, this.found.byteOffset);
  }

  /** Fills `bounds` from the summaries and `locals` from the sketches, for the first `count` rows of `found`. */
  estimate(count: number, parts: number): void {
    this.run.estimate(this.found.byteOffset, count, parts, this.bounds.byteOffset, this.locals.byteOffset);
  }

  /** Fills `bounds` for every row. */
  boundAll(): void {
    this.run.boundAll(this.bounds.length, this.bounds.byteOffset);
  }
}
