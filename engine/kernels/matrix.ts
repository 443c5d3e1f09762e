import type { Workspace } from './workspace.js';

/** A product's rows and columns must be multiples of these. */
export const TILE_ROWS = 4;
export const TILE_COLUMNS = 8;

export const roundUp = (count: number, step: number): number => Math.ceil(count / step) * step;

/** Floats, row after row. */
export interface Table {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function tabulate(
  rows: number,
  columns: number,
  value: (row: number, column: number) => number,
): Table {
  const values = new Float32Array(rows * columns).map((_, i) => value(Math.floor(i / columns), i % columns));
  return { rows, columns, values };
}

/** A table in a workspace. */
export class Matrix {
  constructor(
    private readonly workspace: Workspace,
    private readonly address: number,
    readonly rows: number,
    readonly columns: number,
  ) {}

  /** The view is good until the next call on the workspace. */
  values(): Float32Array {
    return this.workspace.view(Float32Array, this.address, this.rows * this.columns);
  }

  /** This matrix times a table. */
  times(table: Table): Matrix {
    return this.product(this, this.copyIn(table));
  }

  /** A table times this matrix. */
  after(table: Table): Matrix {
    return this.product(this.copyIn(table), this);
  }

  private copyIn({ rows, columns, values }: Table): Matrix {
    return new Matrix(this.workspace, this.workspace.copyIn(values), rows, columns);
  }

  private product(a: Matrix, b: Matrix): Matrix {
    const out = this.workspace.allocate(4 * a.rows * b.columns);
    this.workspace.exports.multiply(a.address, b.address, out, a.rows, a.columns, b.columns);
    return new Matrix(this.workspace, out, a.rows, b.columns);
  }
}
