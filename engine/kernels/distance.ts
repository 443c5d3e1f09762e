import { AXIS_ORDERS, DIRECTION_COUNT, FACES_PER_OCTANT, orderShuffles } from '../geometry/directions.js';
import type { Layout, PlacedSegment } from '../layout.js';
import { FRAGMENTS } from '../profile.js';
import { FULL_SCALE } from '../signature.js';
import { Kernel } from './kernel.js';

interface Exports {
  blockL1(table: number, a: number, b: number): number;
  shuffleQuery(query: number, shuffles: number, width: number, out: number): void;
  anyPoseL1(
    query: number,
    shape: number,
    summed: number,
    width: number,
    weights: number,
    base: number,
    limit: number,
  ): number;
  weaveQuery(table: number, query: number, stride: number, woven: number): void;
  costMatrix(table: number, woven: number, other: number, stride: number, costs: number): void;
  transposeCosts(costs: number): void;
  solveAssignment(costs: number, columnOf: number): void;
  fixedLocal(table: number, a: number, b: number, stride: number): number;
  matchedLocal(costs: number, columnOf: number, parts: number): number;
  boundLocal(costs: number, parts: number): number;
  touch(at: number, bytes: number): void;
  sortsAfter(a: number, b: number, bytes: number): number;
}

function segmentTable(block: PlacedSegment[]): Float64Array {
  const plain = block.filter(({ segment }) => !segment.anyPose);
  return Float64Array.from([
    ...plain.flatMap(({ words, segment }) => [2 * words, segment.weight / FULL_SCALE]),
    0,
  ]);
}

function laneWeights({ global, plainWords, directionWords }: Layout): Float64Array {
  const weights = new Float64Array(directionWords);
  for (const { segment, start } of global.filter(({ segment }) => segment.anyPose)) {
    const lane = start - plainWords;
    weights.fill(segment.weight / FULL_SCALE, lane, lane + segment.size / DIRECTION_COUNT);
  }
  return weights;
}

/** The steps of the distance, on two signatures of one layout. */
export class DistanceKernel {
  /** The query's bytes. Write to them to load it. */
  readonly query: Uint8Array;
  /** The 8 x 8 costs, row by row, and each row's column after `solve`. */
  readonly costs: Float64Array;
  readonly columnOf: Uint8Array;

  private readonly kernel: Kernel<Exports>;
  private readonly run: Exports;
  private readonly roomBytes: number;
  private readonly plainBytes: number;
  private readonly width: number;
  private readonly stride: number;
  private readonly at: Record<
    | 'globalTable'
    | 'fragmentTable'
    | 'weights'
    | 'shuffles'
    | 'shuffled'
    | 'summed'
    | 'queryGlobal'
    | 'otherGlobal'
    | 'queryFragments'
    | 'otherFragments'
    | 'woven'
    | 'rooms'
    | 'costs'
    | 'columnOf',
    number
  >;

  /** The other signature lies in one of `rooms`, at first in number 0. */
  constructor(layout: Layout, rooms: number = 1) {
    const kernel = (this.kernel = new Kernel<Exports>('distance'));
    this.run = kernel.exports;
    this.plainBytes = 2 * layout.plainWords;
    this.width = 2 * layout.directionWords;
    this.stride = 2 * layout.fragmentWords;
    this.roomBytes = 2 * layout.words;
    const summedOctants = FACES_PER_OCTANT * this.width;
    const globalBytes = 2 * layout.globalWords;
    const [query, other] = [kernel.allocate(this.roomBytes), kernel.allocate(rooms * this.roomBytes)];
    const unflipped = this.width > 0 ? orderShuffles() : [];
    const at = (this.at = {
      globalTable: kernel.copyIn(segmentTable(layout.global)),
      fragmentTable: kernel.copyIn(segmentTable(layout.fragment)),
      weights: kernel.copyIn(laneWeights(layout)),
      shuffles: kernel.copyIn(Buffer.concat(unflipped)),
      shuffled: kernel.allocate(AXIS_ORDERS.length * 9 * summedOctants),
      summed: kernel.allocate(summedOctants),
      queryGlobal: query,
      otherGlobal: other,
      queryFragments: query + globalBytes,
      otherFragments: other + globalBytes,
      woven: kernel.allocate(FRAGMENTS * (this.stride + 20 * layout.fragment.length)),
      rooms: other,
      costs: kernel.allocate(8 * FRAGMENTS * FRAGMENTS),
      columnOf: kernel.allocate(FRAGMENTS),
    });
    this.query = kernel.view(Uint8Array, query, 2 * layout.words);
    this.costs = kernel.view(Float64Array, at.costs, FRAGMENTS * FRAGMENTS);
    this.columnOf = kernel.view(Uint8Array, at.columnOf, FRAGMENTS);
  }

  /** A room's bytes. Write to them to load a signature. */
  room(number: number): Uint8Array {
    return this.kernel.view(Uint8Array, this.at.rooms + number * this.roomBytes, this.roomBytes);
  }

  /** Makes a room's signature the other one, and fetches all of it into the cache at once. */
  choose(room: number): void {
    const { at } = this;
    at.otherGlobal = at.rooms + room * this.roomBytes;
    at.otherFragments = at.otherGlobal + at.queryFragments - at.queryGlobal;
    this.run.touch(at.otherGlobal, this.roomBytes);
  }

  /** Call after writing to `query`. */
  prepareQuery(): void {
    const { at, width } = this;
    this.run.weaveQuery(at.fragmentTable, at.queryFragments, this.stride, at.woven);
    if (width > 0) this.run.shuffleQuery(at.queryGlobal + this.plainBytes, at.shuffles, width, at.shuffled);
  }

  /** The L1 of the global blocks, or a lower bound of it that exceeds `limit`. */
  globalL1(limit: number): number {
    const { at, width } = this;
    const plain = this.run.blockL1(at.globalTable, at.queryGlobal, at.otherGlobal);
    if (width === 0 || plain > limit) return plain;
    return this.run.anyPoseL1(
      at.shuffled,
      at.otherGlobal + this.plainBytes,
      at.summed,
      width,
      at.weights,
      plain,
      limit,
    );
  }

  /** The mean L1 of the fragments in fixed order. */
  fixedLocal(): number {
    return this.run.fixedLocal(
      this.at.fragmentTable,
      this.at.queryFragments,
      this.at.otherFragments,
      this.stride,
    );
  }

  /** Fills `costs` with the bytewise smaller fragments as the rows, and tells whether those are the query's. */
  fillCosts(): boolean {
    const { queryFragments: query, otherFragments: other, fragmentTable, woven, costs } = this.at;
    this.run.costMatrix(fragmentTable, woven, other, this.stride, costs);
    if (this.run.sortsAfter(query, other, FRAGMENTS * this.stride)) return false;
    this.run.transposeCosts(costs);
    return true;
  }

  /** A lower bound of `matchedLocal`, from `costs` alone. */
  boundLocal(parts: number): number {
    return this.run.boundLocal(this.at.costs, parts);
  }

  /** Fills `columnOf` with the cheapest full matching of `costs`. */
  solve(): void {
    this.run.solveAssignment(this.at.costs, this.at.columnOf);
  }

  /** The mean of the `parts` cheapest pairs in `columnOf`. */
  matchedLocal(parts: number): number {
    return this.run.matchedLocal(this.at.costs, this.at.columnOf, parts);
  }
}
