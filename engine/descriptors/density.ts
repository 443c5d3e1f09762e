// Density-based descriptors (Akgul, Sankur, Schmitt and Yemez, 2006): a Gaussian kernel estimate of a local
// feature's distribution, taken at fixed targets.
import { checkInteger, checkNumber } from '../check.js';
import { sphereDirections } from '../geometry/directions.js';
import { sampleSurface } from '../geometry/sampling.js';
import { scaled } from '../geometry/vectors.js';
import { visibleTangentPlanes } from '../geometry/visible.js';
import { gaussTransform, type Bandwidths } from '../kernels/gauss.js';
import { SAMPLINGS, type Feature, type Observations, type Sampling } from '../kernels/observations.js';
import type { Surface } from '../kernels/surface.js';
import type { Vector3 } from '../mesh.js';
import { checkChoice, type Descriptor } from './descriptor.js';
import { NARROWEST_BANDWIDTH, scottBandwidths } from './scott.js';

export type DensityParameters = {
  /** `even` if left out. `sv` is sampled by its pixels instead. */
  sampling?: Sampling;
  /** The targets' magnitudes. */
  magnitudes: number[];
  /** `mesh` takes them from each surface by Scott's rule. */
  bandwidths: Bandwidths | 'mesh';
};

const WIDEST_BANDWIDTH = 10;

export function checkBandwidths(given: unknown): Bandwidths {
  checkChoice('the number of bandwidths', Array.isArray(given) ? given.length : given, [4]);
  return [0, 1, 2, 3].map((i) =>
    checkNumber('a bandwidth', (given as unknown[])[i], NARROWEST_BANDWIDTH, WIDEST_BANDWIDTH),
  ) as Bandwidths;
}

/** Shells of 32, 32, 128 and 128 points that fill the unit ball. */
function ballPoints(): Vector3[] {
  return [1, 1, 2, 2].flatMap((subdivisions, shell) =>
    sphereDirections(subdivisions).map((direction) => scaled(direction, (shell + 1) / 4)),
  );
}

type Observe = (surface: Surface, sampling?: Sampling) => Observations;

const feature =
  (name: Feature): Observe =>
  (surface, sampling = 'even') =>
    sampleSurface(surface, name, sampling);

function density(observe: Observe, points: Vector3[]): Descriptor<DensityParameters> {
  return {
    revision: 1,
    check({ sampling = 'even', magnitudes, bandwidths }) {
      checkChoice('sampling', sampling, SAMPLINGS);
      checkInteger(
        'the number of magnitudes',
        Array.isArray(magnitudes) ? magnitudes.length : magnitudes,
        1,
        16,
      );
      for (const value of magnitudes) checkNumber('a magnitude', value, -10, 10);
      if (bandwidths !== 'mesh') checkBandwidths(bandwidths);
    },
    size: ({ magnitudes }) => magnitudes.length * points.length,
    prepare({ sampling, magnitudes, bandwidths }) {
      const fixed = bandwidths === 'mesh' ? undefined : gaussTransform(magnitudes, points, bandwidths);
      return (surface) => {
        const observations = observe(surface, sampling);
        return (fixed ?? gaussTransform(magnitudes, points, scottBandwidths(observations)))(observations);
      };
    },
  };
}

/** Radial: a point's distance and direction from the centre. */
export const sr = density(feature('sr'), sphereDirections(2));
/** Tangent plane: its distance from the centre and its normal. */
export const st = density(feature('st'), sphereDirections(2));
/** Cross product: a point's distance, and its direction crossed with its normal. */
export const sc = density(feature('sc'), ballPoints());
/** Alignment, not in the paper: a point's direction, and the cosine between that and its normal. */
export const sa = density(feature('sa'), sphereDirections(2));
/** Visible, not in the paper: the tangent planes that can be seen from outside. */
export const sv = density(visibleTangentPlanes, sphereDirections(2));
