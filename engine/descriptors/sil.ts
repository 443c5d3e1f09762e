// The silhouette descriptor (Vranic, 2004): Fourier magnitudes of the outermost radius in three projections.
import { checkInteger } from '../check.js';
import { roundUp, tabulate, TILE_COLUMNS } from '../kernels/matrix.js';
import { fanOf, outlines, rayAngle } from '../kernels/views.js';
import { checkChoice, magnitude, RAY_COUNTS, wave, type Descriptor } from './descriptor.js';

export type SilParameters = {
  /** Equal angles at which each outline is measured, a power of two. */
  rays: number;
  /** Magnitudes kept of each outline, from frequency 0 up. */
  frequencies: number;
};

export const sil: Descriptor<SilParameters> = {
  revision: 1,
  check({ rays, frequencies }) {
    checkChoice('rays', rays, RAY_COUNTS);
    checkInteger('frequencies', frequencies, 1, rays / 2);
  },
  size: ({ frequencies }) => 3 * frequencies,
  ignoresSignsAndScale: () => true,
  prepare({ rays, frequencies }) {
    const fan = fanOf(rays);
    const basis = tabulate(rays, roundUp(2 * frequencies, TILE_COLUMNS), (ray, term) =>
      wave(term, rayAngle(ray, rays)),
    );
    return (surface) => {
      const sums = outlines(surface, fan).times(basis).values();
      const values = new Float64Array(3 * frequencies);
      for (let i = 0; i < values.length; i++) {
        const at = Math.floor(i / frequencies) * basis.columns + 2 * (i % frequencies);
        values[i] = magnitude(sums[at], sums[at + 1]);
      }
      return values;
    };
  },
};
