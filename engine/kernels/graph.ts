import { Kernel, MAX_PAGES } from './kernel.js';

/** Values in a key, and in one fragment's sketch. The kernel is compiled for these. */
export const KEY_SIZE = 128;
export const SKETCH_SIZE = 16;
export const SKETCH_BYTES = 8 * SKETCH_SIZE;
/** Room for one node's links on one level. A shorter list ends with `NONE`. */
export const LINKS = 32;
export const NONE = 0xffffffff;

interface Exports {
  attachGraph(keys: number, sketches: number, twins: number, nodes: number): void;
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
  estimateLocals(rows: number, count: number, parts: number, out: number): void;
}

export interface GraphSize {
  /** One row a shape. The first rows are the nodes; each later row has the key of one of them. */
  rows: number;
  /** Nodes on each level, from the bottom. A level holds the first nodes of the level below. */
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
  /** Each row's slot in the store. */
  slots: Uint32Array;
  /** The next row with the same key, or `NONE`. */
  twins: Uint32Array;
  links: Uint32Array[];
}

export interface Walk {
  k: number;
  /** How far past the k-th nearest key to go, as a ratio of distances. */
  reach: number;
  /** The most nodes to expand before giving up. */
  budget: number;
  /** A node to treat as absent. */
  hidden?: number;
}

/** One thread's access to a graph in shared memory. */
export class GraphKernel {
  readonly handle: GraphHandle;
  readonly arrays: GraphArrays;
  /** Write the query's key here, and then its sketch. */
  readonly query: Int16Array;
  /** Write here which rows may be results. Closed rows are still walked through. */
  readonly open: Uint8Array;
  /** The rows that `walk` found, and what `estimateLocals` gives for each. */
  readonly found: Uint32Array;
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
    const slots = kernel.array(Uint32Array, rows);
    const twins = kernel.array(Uint32Array, rows);
    const links = levels.map((count) => kernel.array(Uint32Array, count * LINKS));
    this.arrays = {
      bytes: kernel.view(Uint8Array, start, kernel.top - start),
      keys,
      sketches,
      slots,
      twins,
      links,
    };
    this.handle = handle;
    this.run = kernel.exports;
    this.run.attachGraph(keys.byteOffset, sketches.byteOffset, twins.byteOffset, nodes);

    // Sized for the worst case; pages that a walk never touches cost nothing.
    const allocateRoom = (): number[] =>
      [2 * (KEY_SIZE + SKETCH_BYTES), rows, nodes / 8 + 1, 8 * nodes + 16, 8 * nodes, 4 * rows, 4 * LINKS + 4]
        .concat([4 * rows, 4 * rows, 8 * levels.length])
        .map((bytes) => kernel.allocate(bytes));
    for (let room = 0; room < handle.room; room++) allocateRoom();
    const [query, open, seen, heap, expanded, best, fresh, found, locals, levelTable] = allocateRoom();
    this.run.attachRoom(query, open, seen, heap, expanded, best, fresh);
    this.query = kernel.view(Int16Array, query, KEY_SIZE + SKETCH_BYTES);
    this.open = kernel.view(Uint8Array, open, rows);
    this.found = kernel.view(Uint32Array, found, rows);
    this.locals = kernel.view(Float32Array, locals, rows);
    this.nearestKeys = kernel.view(Uint32Array, best, rows);
    this.levelTable = levelTable;
    const upper = links.slice(1).reverse();
    kernel
      .view(Uint32Array, levelTable, 2 * levels.length)
      .set(upper.flatMap((level) => [level.byteOffset, level.length / LINKS]));
  }

  /** Fills `found`, and gives how many rows it holds, or -1 if the walk gave up. */
  walk({ k, reach, budget, hidden = NONE }: Walk): number {
    if (k >= this.handle.size.levels[0]) return -1;
    const bottom = this.arrays.links[0].byteOffset;
    return this.run.walk(this.levelTable, bottom, k, reach, budget, hidden, this.found.byteOffset);
  }

  /** Fills `locals` for the first `count` rows of `found`, in units of the sketch. */
  estimateLocals(count: number, parts: number): void {
    this.run.estimateLocals(this.found.byteOffset, count, parts, this.locals.byteOffset);
  }
}
