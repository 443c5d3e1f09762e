// The ray descriptor (Vranic, 2004): spherical-harmonic magnitudes of the farthest surface from the centre.
// The poles are on x, where the rays are densest and a long shape needs them most.
import { checkInteger } from '../check.js';
import { roundUp, tabulate, TILE_ROWS } from '../kernels/matrix.js';
import { fanOf, radialExtents, rayAngle } from '../kernels/views.js';
import { checkChoice, magnitude, RAY_COUNTS, wave, type Descriptor } from './descriptor.js';

export type RshParameters = {
  /** Rays in a full circle, of latitude or of longitude; a power of two. */
  rays: number;
  /** The harmonics kept have 0 <= m <= l < degrees. */
  degrees: number;
};

/** Rays never meet a flat sheet, and without a shortest length its values would be rounding error alone. */
const SHORTEST = 0.05;

const size = ({ degrees }: RshParameters): number => (degrees * (degrees + 1)) / 2;

/** The associated Legendre function, scaled so that the harmonics are orthonormal up to a common factor. */
function legendre(l: number, m: number, angle: number): number {
  let value = 1;
  for (let k = 1; k <= m; k++) value *= Math.sqrt((2 * k + 1) / (2 * k)) * Math.sin(angle);
  const rise = (k: number): number => Math.sqrt((k * k - m * m) / (4 * k * k - 1));
  for (let k = m + 1, previous = 0; k <= l; k++) {
    [previous, value] = [value, (Math.cos(angle) * value - rise(k - 1) * previous) / rise(k)];
  }
  return value;
}

/** Fejer's weight for one of `count` evenly spaced latitudes: exact for polynomials below that degree. */
function latitudeWeight(angle: number, count: number): number {
  let weight = 1;
  for (let k = 1; k <= count / 2; k++) weight -= (2 * Math.cos(2 * k * angle)) / (4 * k * k - 1);
  return weight;
}

export const rsh: Descriptor<RshParameters> = {
  revision: 1,
  check({ rays, degrees }) {
    checkChoice('rays', rays, RAY_COUNTS);
    checkInteger('degrees', degrees, 1, rays / 2);
  },
  size,
  prepare(parameters) {
    const { rays, degrees } = parameters;
    const half = rays / 2;
    const fan = fanOf(rays);
    const azimuths = tabulate(roundUp(2 * degrees, TILE_ROWS), half, (term, ray) =>
      wave(term, rayAngle(ray, rays)),
    );
    const harmonics = Array.from({ length: degrees }, (_, l) =>
      Array.from({ length: l + 1 }, (_, m) => ({ l, m })),
    ).flat();
    const latitudes = tabulate(harmonics.length, half, (i, ray) => {
      const angle = rayAngle(ray, rays);
      return legendre(harmonics[i].l, harmonics[i].m, angle) * latitudeWeight(angle, half);
    }).values;

    return (surface) => {
      const sums = radialExtents(surface, fan, SHORTEST).after(azimuths).values();
      // The second half of each great circle lies half a turn further round, which negates odd orders.
      for (let row = 0; row < 2 * degrees; row++) {
        const sign = row & 2 ? -1 : 1;
        for (let i = 0; i < half; i++) sums[row * rays + i] += sign * sums[(row + 1) * rays - 1 - i];
      }
      const values = new Float64Array(harmonics.length);
      for (let h = 0; h < values.length; h++) {
        const cosines = 2 * harmonics[h].m * rays;
        let real = 0;
        let imaginary = 0;
        for (let i = 0; i < half; i++) {
          real += latitudes[h * half + i] * sums[cosines + i];
          imaginary += latitudes[h * half + i] * sums[cosines + rays + i];
        }
        values[h] = magnitude(real, imaginary);
      }
      return values;
    };
  },
};
