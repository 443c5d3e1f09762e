// Finds shapes of nearly one size, by measures that no rotation, reflection or tessellation changes.
import type { Measures } from '../../engine/shape.js';

/** A thin shape's least spread is mostly noise, so each counts as at least this share of the size. */
const THINNEST = 0.05;
/** A new tessellation moves the area this many times as much as the spreads. */
const AREA_LEEWAY = 4;
/** Only so many of a cell's latest items are looked at, which keeps a crowd of near-misses linear. */
const MAX_CROWD = 2000;

/** The logarithms of the three spreads and of the area. */
type Key = [number, number, number, number];

export interface Close<Item> {
  item: Item;
  /** The largest share by which a measure differs. */
  gap: number;
}

export class SizeGrid<Item> {
  private readonly cells: Map<number, { key: Key; item: Item }[]> = new Map();
  private readonly reach: number;
  private readonly anySize: boolean;

  /** With `anySize`, only proportions count. */
  constructor(reach: number, anySize: boolean) {
    this.reach = reach;
    this.anySize = anySize;
  }

  add(measures: Measures, item: Item): void {
    const key = this.keyOf(measures, 1);
    const name = this.cellOf(key, 0, 0, 0);
    const cell = this.cells.get(name);
    if (cell) cell.push({ key, item });
    else this.cells.set(name, [{ key, item }]);
  }

  /** The items within reach of the measures, once those are multiplied by `scale`. */
  near(measures: Measures, scale: number): Close<Item>[] {
    const key = this.keyOf(measures, scale);
    const found: Close<Item>[] = [];
    // A cell is twice as wide as the reach, so the corners of the range fall in all the cells that it meets.
    for (let corner = 0; corner < 8; corner++) {
      const cell =
        this.cells.get(this.cellOf(key, corner & 1 || -1, (corner >> 1) & 1 || -1, corner >> 2 || -1)) ?? [];
      for (let i = Math.max(0, cell.length - MAX_CROWD); i < cell.length; i++) {
        const { key: other, item } = cell[i];
        let gap = Math.abs(key[3] - other[3]) / AREA_LEEWAY;
        for (let axis = 0; axis < 3; axis++) gap = Math.max(gap, Math.abs(key[axis] - other[axis]));
        if (gap <= this.reach) found.push({ item, gap });
      }
    }
    return found;
  }

  private keyOf({ spreads, area }: Measures, scale: number): Key {
    const size = Math.hypot(...spreads);
    const factor = this.anySize ? 1 / size : scale;
    const log = (spread: number): number => Math.log(factor * Math.hypot(spread, THINNEST * size));
    return [log(spreads[0]), log(spreads[1]), log(spreads[2]), Math.log(factor * factor * area)];
  }

  /** Ten bits an axis. Cells that share a name only lengthen a list. */
  private cellOf(key: Key, x: number, y: number, z: number): number {
    const step = (axis: number, side: number): number =>
      Math.floor((key[axis] / this.reach + side) / 2) & 1023;
    return (step(0, x) << 20) | (step(1, y) << 10) | step(2, z);
  }
}
