// The depth-buffer descriptor (Vranic, 2004): low Fourier magnitudes of six depth images.
import { checkInteger } from '../check.js';
import { roundUp, tabulate, TILE_COLUMNS, TILE_ROWS, type Matrix, type Table } from '../kernels/matrix.js';
import { depthViews } from '../kernels/views.js';
import { checkChoice, magnitude, wave, type Descriptor } from './descriptor.js';

export type DbdParameters = {
  /** Pixels along the cube's side. */
  side: number;
  /** The frequencies kept have |u| + |v| up to this. */
  limit: number;
  /** Sorts the values that flipping an axis would exchange, so that the pose's signs do not matter. */
  flipless: boolean;
};

const size = ({ limit }: DbdParameters): number => 6 * (limit * limit + limit + 1);

/** Sorts two or four neighbours. */
function sortRun(values: Float64Array, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const value = values[i];
    let j = i;
    for (; j > start && values[j - 1] > value; j--) values[j] = values[j - 1];
    values[j] = value;
  }
}

export const dbd: Descriptor<DbdParameters> = {
  revision: 1,
  check({ side, limit }) {
    checkChoice('side', side, [32, 48, 64, 96, 128, 256]);
    checkInteger('limit', limit, 0, side / 2);
  },
  size,
  ignoresSignsAndScale: ({ flipless }) => flipless,
  prepare(parameters) {
    const { side, limit, flipless } = parameters;
    const terms = 2 * (limit + 1);
    const stride = roundUp(terms, TILE_COLUMNS);
    // An image is cropped about its centre, so each length has a basis of its own.
    const [down, across]: Table[][] = [[], []];
    for (let length = TILE_COLUMNS; length <= side; length += TILE_COLUMNS) {
      const angle = (pixel: number): number => (2 * Math.PI * (pixel - (length - 1) / 2)) / side;
      down[length] = tabulate(roundUp(terms, TILE_ROWS), length, (term, row) => wave(term, angle(row)));
      across[length] = tabulate(length, stride, (column, term) => wave(term, angle(column)));
    }
    const spectrum = (image: Matrix): Matrix => image.after(down[image.rows]).times(across[image.columns]);

    return (surface) => {
      const values = new Float64Array(size(parameters));
      let next = 0;
      for (const { front, back } of depthViews(surface, side)) {
        const spectra = [spectrum(front), spectrum(back)].map((matrix) => matrix.values());
        for (let v = 0; v <= limit; v++) {
          for (let u = 0; u + v <= limit; u++) {
            const start = next;
            const cosine = 2 * v * stride + 2 * u;
            const sine = cosine + stride;
            for (const sums of spectra) {
              values[next++] = magnitude(sums[cosine] - sums[sine + 1], sums[cosine + 1] + sums[sine]);
              if (u === 0 || v === 0) continue;
              values[next++] = magnitude(sums[cosine] + sums[sine + 1], sums[cosine + 1] - sums[sine]);
            }
            if (flipless) sortRun(values, start, next);
          }
        }
      }
      return values;
    };
  },
};
