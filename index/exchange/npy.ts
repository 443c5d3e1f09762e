// NumPy's .npy format, read and written a few rows at a time: a magic string, a version, the header's length,
// a Python dict that gives `descr`, `fortran_order` and `shape`, and then the values.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { fileError } from '../../engine/file-errors.js';
import { invalid } from './files.js';

const MAGIC = '\x93NUMPY';
/** What we write, and more than the header of any plain array of a few axes. */
const HEADER_BYTES = 128;
const LONGEST_HEADER = 4096;

export type Values = Float32Array | Float64Array;

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size =
    exponent === 31 ? NaN : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

/** By NumPy's type code, whose digit is the size in bytes. */
const DECODERS: Record<string, (bytes: ArrayBuffer) => Values> = {
  f2: (bytes) => Float32Array.from(new Uint16Array(bytes), fromHalf),
  f4: (bytes) => new Float32Array(bytes),
  f8: (bytes) => new Float64Array(bytes),
  b1: (bytes) => new Float32Array(new Uint8Array(bytes)),
  u1: (bytes) => new Float32Array(new Uint8Array(bytes)),
  i1: (bytes) => new Float32Array(new Int8Array(bytes)),
  u2: (bytes) => new Float32Array(new Uint16Array(bytes)),
  i2: (bytes) => new Float32Array(new Int16Array(bytes)),
  u4: (bytes) => new Float64Array(new Uint32Array(bytes)),
  i4: (bytes) => new Float64Array(new Int32Array(bytes)),
  u8: (bytes) => Float64Array.from(new BigUint64Array(bytes), Number),
  i8: (bytes) => Float64Array.from(new BigInt64Array(bytes), Number),
};

/** The header of a float32 array. Its length never changes, so it can be written last, once the rows are counted. */
export function npyHeader(shape: number[]): Buffer {
  const dict = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const length = HEADER_BYTES - 10;
  return Buffer.from(
    `${MAGIC}\x01\x00${String.fromCharCode(length)}\x00${dict.padEnd(length - 1)}\n`,
    'latin1',
  );
}

/** An array on disk. */
export class NpyFile {
  readonly path: string;
  readonly shape: number[];
  /** The values in one row, which is one step along the first axis. */
  readonly rowSize: number;

  private readonly type: string;
  private readonly fortran: boolean;
  private readonly start: number;

  constructor(path: string) {
    this.path = path;
    const head = Buffer.alloc(LONGEST_HEADER);
    const size = this.using((file) => (readSync(file, head), fstatSync(file).size));
    if (head.toString('latin1', 0, 6) !== MAGIC) {
      const archive = head.toString('latin1', 0, 2) === 'PK';
      throw invalid(
        path,
        `it is ${archive ? 'an .npz archive' : 'not a NumPy array'}; expected what numpy.save writes`,
      );
    }
    this.start = head[6] === 1 ? 10 + head.readUInt16LE(8) : 12 + head.readUInt32LE(8);
    const dict = head.toString('latin1', 10, this.start);
    const field = (name: string, pattern: string): string | undefined =>
      new RegExp(`['"]${name}['"]: *${pattern}`).exec(dict)?.[1];
    const descr = field('descr', `['"]([^'"]*)`) ?? 'records';
    this.type = descr.slice(1);
    if (!'<|'.includes(descr[0]) || !Object.hasOwn(DECODERS, this.type)) {
      throw invalid(path, `its type is ${descr}; expected little-endian numbers, as from astype('<f4')`);
    }
    const [order, shape] = [field('fortran_order', '(True|False)'), field('shape', '\\(([\\d, ]*)\\)')];
    if (order === undefined || shape === undefined) throw invalid(path, 'its header is damaged');
    this.fortran = order === 'True';
    this.shape = shape.match(/\d+/g)?.map(Number) ?? [];
    this.rowSize = this.shape.slice(1).reduce((product, length) => product * length, 1);
    const expected = this.start + (this.shape[0] ?? 1) * this.rowSize * Number(this.type[1]);
    if (size !== expected) throw invalid(path, `it has ${size} bytes; expected ${expected} for its shape`);
  }

  /** `count` rows from `first`, in C order whatever the file's. The array has two or three axes. */
  read(first: number, count: number): Values {
    const { rowSize, shape } = this;
    const width = Number(this.type[1]);
    const bytes = new Uint8Array(count * rowSize * width);
    this.using((file) => {
      const fill = (target: Uint8Array, value: number): void => {
        const read = readSync(file, target, 0, target.length, this.start + value * width);
        if (read < target.length) throw invalid(this.path, 'it shrank while it was read');
      };
      if (!this.fortran) return fill(bytes, first * rowSize);
      for (let column = 0; column < rowSize; column++) {
        fill(bytes.subarray(column * count * width, (column + 1) * count * width), column * shape[0] + first);
      }
    });
    const values = DECODERS[this.type](bytes.buffer);
    return this.fortran ? transposed(values, count, shape[1], shape[2] ?? 1) : values;
  }

  private using<T>(use: (file: number) => T): T {
    let file: number | undefined;
    try {
      // Opening a FIFO would otherwise wait for a writer.
      return use((file = openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK)));
    } catch (error) {
      throw fileError(error, 'read', this.path);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

/** From Fortran order, where the first axis runs fastest, to C order. */
function transposed(values: Values, rows: number, middle: number, last: number): Values {
  const result = values.slice();
  let from = 0;
  for (let k = 0; k < last; k++) {
    for (let j = 0; j < middle; j++) {
      for (let i = 0; i < rows; i++) result[(i * middle + j) * last + k] = values[from++];
    }
  }
  return result;
}
