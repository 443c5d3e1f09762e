import type { Matrix } from '../../engine/kernels/codes.js';

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

export function rowOf({ columns, values }: Matrix, row: number): Float32Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const result = zeros(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < columns; i++) result.values[i * rows + row] = values[row * columns + i];
  }
  return result;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** target += factor * values */
export function addTo(target: Float32Array, values: Float32Array, factor: number): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * values[i];
}

/** Scales to unit length, unless all is zero. */
export function normalise(values: Float32Array): void {
  const length = Math.sqrt(dot(values, values));
  const scale = length > 0 ? 1 / length : 0;
  for (let i = 0; i < values.length; i++) values[i] *= scale;
}

/** A sample, one item a row, less its mean. Rows of zeros fill it up to a multiple of 8. */
export function centred(items: ArrayLike<number>[], columns: number): { sample: Matrix; mean: Float32Array } {
  const sample = zeros(Math.ceil(items.length / 8) * 8, columns);
  const mean = new Float32Array(columns);
  items.forEach((item, row) => {
    rowOf(sample, row).set(item);
    addTo(mean, rowOf(sample, row), 1 / items.length);
  });
  items.forEach((_, row) => addTo(rowOf(sample, row), mean, -1));
  return { sample, mean };
}
