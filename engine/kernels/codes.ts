import { Kernel, type ArrayType } from './kernel.js';

interface Exports {
  multiply(a: number, b: number, out: number, rows: number, inner: number, columns: number): void;
  orthonormalise(matrix: number, rows: number, columns: number): void;
  sortVectors(at: number, steps: number, count: number): void;
  roots(words: number, weights: number, count: number, out: number): void;
  sumGroups(words: number, count: number, ...rest: number[]): void;
  project(values: number, length: number, basis: number, count: number, out: number): void;
}

/** A matrix, row by row. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export interface Groups {
  factors: Float64Array;
  groups: Uint16Array;
  starts: Float64Array;
  /** Room, as long as `starts`. */
  sums: Float64Array;
}

/** What `roots` raises to. */
export const POWER = 3 / 4;

const BASIS_GROUP = 16;

/** Reorders basis vectors, one a row and a multiple of 16 of them, as `project` reads them. */
export function interleaveBasis({ rows, columns, values }: Matrix, scale: number): Int16Array {
  const basis = new Int16Array(values.length);
  for (let row = 0; row < rows; row++) {
    const first = (row - (row % BASIS_GROUP)) * columns + 2 * (row % BASIS_GROUP);
    for (let i = 0; i < columns; i++) {
      basis[first + (i >> 1) * 2 * BASIS_GROUP + (i & 1)] = Math.round(scale * values[row * columns + i]);
    }
  }
  return basis;
}

/** The product of two matrices. The rows of `a` are a multiple of 4, and the columns of `b` of 8. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const kernel = new Kernel<Exports>('codes');
  const length = a.rows * b.columns;
  const [left, right, out] = [kernel.copyIn(a.values), kernel.copyIn(b.values), kernel.allocate(4 * length)];
  kernel.exports.multiply(left, right, out, a.rows, a.columns, b.columns);
  return { rows: a.rows, columns: b.columns, values: kernel.view(Float32Array, out, length).slice() };
}

/** Rows of unit length at right angles, each in the span of those up to it; or of zeros, where there is no such. */
export function orthonormalise({ rows, columns, values }: Matrix): Matrix {
  const kernel = new Kernel<Exports>('codes');
  const at = kernel.copyIn(values);
  kernel.exports.orthonormalise(at, rows, columns);
  return { rows, columns, values: kernel.view(Float32Array, at, values.length) };
}

/** Vector operations on arrays that were made by `array`, or are parts of those. */
export class CodesKernel {
  private readonly kernel: Kernel<Exports> = new Kernel('codes');
  private readonly run: Exports = this.kernel.exports;

  /** Takes all its memory at once, so that no array is detached by a later one. */
  constructor(bytes: number) {
    const { top } = this.kernel;
    this.kernel.allocate(bytes + 4096);
    this.kernel.top = top;
  }

  array: Kernel<Exports>['array'] = (type, length) => this.kernel.array(type, length);

  /** An array with these values. */
  filled<T extends Int16Array | Uint16Array | Uint32Array | Float32Array | Float64Array>(
    type: ArrayType<T>,
    values: ArrayLike<number>,
  ): T {
    const array = this.array(type, values.length);
    array.set(values);
    return array;
  }

  /** Orders pairs of 8-word vectors lane by lane. `steps` holds the byte offsets of each pair. */
  sortVectors(words: Uint16Array, steps: Uint32Array): void {
    this.run.sortVectors(words.byteOffset, steps.byteOffset, steps.length / 2);
  }

  /** out[i] is about (words[from + i] * weights[i]) ^ 3/4, which must fit. */
  roots(words: Uint16Array, from: number, weights: Float32Array, out: Int16Array): void {
    this.run.roots(words.byteOffset + 2 * from, weights.byteOffset, weights.length, out.byteOffset);
  }

  /** out[g] = starts[g] + the sum of words[i] * factors[i] where groups[i] is g, rounded down into a byte. */
  sumGroups(words: Uint16Array, { factors, groups, starts, sums }: Groups, out: Uint8Array): void {
    this.run.sumGroups(
      words.byteOffset,
      groups.length,
      factors.byteOffset,
      groups.byteOffset,
      starts.byteOffset,
      sums.byteOffset,
      out.length,
      out.byteOffset,
    );
  }

  /** The products of `values` with each vector of a basis from `interleaveBasis`. */
  project(values: Int16Array, basis: Int16Array, out: Int32Array): void {
    this.run.project(values.byteOffset, values.length, basis.byteOffset, out.length, out.byteOffset);
  }
}
