import { AXIS_ORDERS, DIRECTION_COUNT, orderShuffles } from '../geometry/directions.js';
import { LANES } from '../layout.js';
import { Kernel, MAX_PAGES } from './kernel.js';

/** Values in a key, and in one fragment's sketch. The kernel is compiled for these. */
export const KEY_SIZE = 128;
export const SKETCH_SIZE = 16;
export const SKETCH_BYTES = 8 * SKETCH_SIZE;
/** The kernel reads one pair of values from all eight fragments at once. */
export const placeInSketch = (fragment: number, value: number): number =>
  16 * (value >> 1) + 2 * fragment + (value & 1);
/** Bytes in a global summary, and how many of them share one step. */
export const SUMMARY_SIZE = 384;
export const STEP_RUN = 16;
/** A summary may end with an outline: 8 bytes for each cell of 4 directions, all with one step. */
export const CELL_DIRECTIONS = 4;
const CELLS = DIRECTION_COUNT / CELL_DIRECTIONS;
export const OUTLINE_SIZE = CELLS * LANES;
/** Room for one node's links on one level. A shorter list ends with `NONE`. */
export const LINKS = 32;
export const NONE = 0xffffffff;

/** Room for the links of the nodes that are expanded together, which the estimates use too. */
const FRESH_BYTES = 1024;
/** Past these, a walk gives up. */
const MOST = { k: 1024, budget: 32768 };
/** At least what the constructor takes for one thread. */
const ROOM_BYTES = 8 * MOST.budget + 16384;
const ROOM_BYTES_PER_ROW = 26;

interface Exports extends Record<
  `attach${'Nodes' | 'Rows' | 'Walk' | 'Summary' | 'Estimates'}`,
  (...addresses: number[]) => void
> {
  prepareSummary(shuffles: number): void;
  setReach(reach: number, edge: number, mostRemote: number): void;
  walk(levels: number, links: number, k: number, budget: number, hidden: number, out: number): number;
  estimate(
    rows: number,
    count: number,
    parts: number,
    floor: number,
    slope: number,
    k: number,
    most: number,
  ): number;
  measure(row: number, limit: number): number;
  leastPairs(query: number, row: number, parts: number): number;
  boundAll(count: number): void;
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
  /** Laid out as sketches are. */
  fragmentSummaries: Uint8Array;
  /** Each row's slot in the store. */
  slots: Uint32Array;
  /** The next row with the same key, or `NONE`. */
  twins: Uint32Array;
  links: Uint32Array[];
}

export interface Reach {
  /** How far past the k-th nearest key to go, as a share of its distance. It grows with the query's remoteness. */
  reach: number;
  /** The squared distance of the tenth nearest key at a remoteness of 1. Above 0. */
  edge: number;
  /** Past this remoteness, the reach grows no more. */
  mostRemote: number;
}

/** Goes no farther than it must in order to find k. */
export const NO_REACH: Reach = { reach: 0, edge: 1, mostRemote: 0 };

export interface Walk {
  k: number;
  /** The most nodes to expand before giving up. */
  budget: number;
  /** A node to treat as absent. */
  hidden?: number;
}

export interface Ranking {
  parts: number;
  /** The least that the summaries' L1 counts as. */
  floor: number;
  /** An estimate is the summaries' L1, plus this many times the sketches' local term. */
  slope: number;
  /** Rows beyond `most` times the k-th estimate are dropped. */
  k: number;
  most: number;
}

/** Where each order of the axes sends each cell. */
const cellShuffles = (): number[] =>
  orderShuffles().flatMap((shuffle) =>
    Array.from({ length: CELLS }, (_, cell) => Math.floor(shuffle[CELL_DIRECTIONS * cell] / CELL_DIRECTIONS)),
  );

/** Lays the arrays out. Every thread does so, and finds them in the same places. */
function allocateArrays(kernel: Kernel<Exports>, { rows, levels }: GraphSize): GraphArrays {
  const start = kernel.top;
  return {
    keys: kernel.array(Int8Array, levels[0] * KEY_SIZE),
    sketches: kernel.array(Int8Array, rows * SKETCH_BYTES),
    summaries: kernel.array(Uint8Array, rows * SUMMARY_SIZE),
    fragmentSummaries: kernel.array(Uint8Array, rows * SKETCH_BYTES),
    slots: kernel.array(Uint32Array, rows),
    twins: kernel.array(Uint32Array, rows),
    links: levels.map((count) => kernel.array(Uint32Array, count * LINKS)),
    bytes: kernel.view(Uint8Array, start, kernel.top - start),
  };
}

/** One thread's access to a graph in shared memory. */
export class GraphKernel {
  readonly handle: GraphHandle;
  readonly arrays: GraphArrays;
  /** Write the query here: its key and then its sketch, its summary with the steps, and those of its fragments. */
  readonly query: { code: Int16Array; summary: Uint8Array; steps: Int16Array; fragmentSummary: Int16Array };
  /** Write here which rows may be results. Closed rows are still walked through. */
  readonly open: Uint8Array;
  /** The rows that `walk` found, and the squared distances of the k nearest keys. */
  readonly found: Uint32Array;
  readonly nearestKeys: Uint32Array;
  /** What `estimate` gives for each row as it was found, and then for each as it is ranked. */
  readonly globals: Uint32Array;
  readonly locals: Float32Array;
  readonly estimates: Uint32Array;

  private readonly run: Exports;
  private readonly levelTable: number;
  private readonly shuffles: number;

  /** An empty graph, to be filled through `arrays`. */
  static create(size: GraphSize): GraphKernel {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
    return new GraphKernel({ memory, size, room: 0 });
  }

  constructor(handle: GraphHandle) {
    const { rows, levels } = handle.size;
    const [nodes] = levels;
    const kernel = new Kernel<Exports>('graph', handle.memory);
    const { keys, sketches, summaries, fragmentSummaries, slots, twins, links } = (this.arrays =
      allocateArrays(kernel, handle.size));
    this.handle = handle;
    const run = (this.run = kernel.exports);

    // Each thread's room is sized for the worst case; pages that it never touches cost nothing.
    for (let before = 0; before < handle.room; before++)
      kernel.allocate(ROOM_BYTES + ROOM_BYTES_PER_ROW * rows);
    const code = kernel.array(Int16Array, KEY_SIZE + SKETCH_BYTES);
    const summary = kernel.array(Uint8Array, SUMMARY_SIZE);
    const steps = kernel.array(Int16Array, SUMMARY_SIZE / STEP_RUN);
    this.query = { code, summary, steps, fragmentSummary: kernel.array(Int16Array, SKETCH_BYTES) };
    this.shuffles = kernel.copyIn(Uint8Array.from(cellShuffles()));
    const upper = links.slice(1).flatMap((level) => [level.length / LINKS, level.byteOffset]);
    this.levelTable = kernel.copyIn(Uint32Array.of(...upper.reverse(), 0));
    this.open = kernel.array(Uint8Array, rows);
    this.nearestKeys = kernel.array(Uint32Array, MOST.k);
    [this.found, this.globals, this.estimates] = [0, 1, 2].map(() => kernel.array(Uint32Array, rows));
    this.locals = kernel.array(Float32Array, rows);
    const [seen, heap, expanded, fresh, posed] = [
      nodes / 8 + 1,
      8 * rows + 16,
      8 * MOST.budget,
      FRESH_BYTES,
      2 * AXIS_ORDERS.length * OUTLINE_SIZE,
    ].map((bytes) => kernel.allocate(bytes));

    const at = (...arrays: ArrayBufferView[]): number[] => arrays.map(({ byteOffset }) => byteOffset);
    run.attachNodes(...at(keys, twins), nodes);
    run.attachRows(...at(sketches, summaries, fragmentSummaries, slots));
    run.attachWalk(...at(code, this.open, this.nearestKeys), seen, heap, expanded, fresh);
    run.attachSummary(...at(summary, steps), posed, fresh);
    run.attachEstimates(
      ...at(code.subarray(KEY_SIZE), this.globals, this.locals, this.estimates),
      heap,
      fresh,
    );
  }

  /** Call after writing the query's summary and steps. */
  prepareSummary(outlined: boolean): void {
    this.run.prepareSummary(outlined ? this.shuffles : 0);
  }

  /** Fills `found`, and gives how many rows it holds, or -1 if the walk gave up. */
  walk({ k, budget, hidden = NONE }: Walk, { reach, edge, mostRemote }: Reach): number {
    if (k >= Math.min(MOST.k, this.handle.size.levels[0])) return -1;
    const bottom = this.arrays.links[0].byteOffset;
    this.run.setReach(reach, edge, mostRemote);
    return this.run.walk(
      this.levelTable,
      bottom,
      k,
      Math.min(budget, MOST.budget),
      hidden,
      this.found.byteOffset,
    );
  }

  /** Ranks the first `count` rows of `found` in place, and gives how many are left. */
  estimate(count: number, { parts, floor, slope, k, most }: Ranking): number {
    return this.run.estimate(this.found.byteOffset, count, parts, floor, slope, k, most);
  }

  /** The L1 from the query's summary to a row's, or a lower bound of it that reaches `limit`. */
  measure(row: number, limit: number): number {
    return this.run.measure(row, Math.min(NONE, limit));
  }

  /** A lower bound of the summed L1 of any `parts` pairs, between the query's fragment summaries and a row's. */
  leastPairs(row: number, parts: number): number {
    return this.run.leastPairs(this.query.fragmentSummary.byteOffset, row, parts);
  }

  /** Fills `globals` with a quick lower bound of `measure` for every row. */
  boundAll(): void {
    this.run.boundAll(this.globals.length);
  }
}
