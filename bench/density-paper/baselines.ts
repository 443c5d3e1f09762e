// The descriptors of the density paper's section 4.2, which the product does not have: two histograms, and the
// densities of the same features.
import { sphereDirections } from '../../engine/geometry/directions.js';
import { gaussTransform, type Bandwidths } from '../../engine/kernels/gauss.js';
import {
  MAGNITUDE,
  OBSERVATION_FLOATS,
  WEIGHT,
  type Observations,
} from '../../engine/kernels/observations.js';

/** Bins of a histogram of one number, and targets of its density. */
const BINS = 64;
/** Observations are gathered in this many bins, far narrower than any kernel, before the kernel sum. */
const FINE_BINS = 256;
/** Longer cords fall in the last bin. The pose makes the mean length 1. */
const LONGEST_CORD = 2.5;
const DIRECTIONS = sphereDirections(2);
/** A kernel this wide ignores its coordinate. */
const BOUNDLESS = 1e6;

function forEachObservation(observations: Observations, visit: (observation: Float32Array) => void): void {
  observations((batch) => {
    for (let at = 0; at < batch.length; at += OBSERVATION_FLOATS)
      visit(batch.subarray(at, at + OBSERVATION_FLOATS));
  });
}

/** A histogram for each component of the radial feature. `place` maps a component's value to 0..1. */
function componentHistograms(
  radial: Observations,
  bins: number,
  place: (value: number) => number,
): Float64Array[] {
  const histograms = [0, 1, 2, MAGNITUDE].map(() => new Float64Array(bins));
  forEachObservation(radial, (cord) => {
    for (let i = 0; i <= MAGNITUDE; i++) {
      const share = i === MAGNITUDE ? cord[i] / LONGEST_CORD : place(Math.max(-1, Math.min(1, cord[i])));
      histograms[i][Math.min(bins - 1, Math.floor(share * bins))] += cord[WEIGHT];
    }
  });
  return histograms;
}

/** Histograms of the cords' angles to the three axes and of their lengths, from radial observations. */
export function cordAndAngleHistograms(radial: Observations): Float64Array[] {
  return componentHistograms(radial, BINS, (cosine) => Math.acos(cosine) / Math.PI);
}

/** The area whose normal is nearest each of 128 directions, from tangent-plane observations. */
export function extendedGaussianImage(tangent: Observations): Float64Array[] {
  const histogram = new Float64Array(DIRECTIONS.length);
  const cosines = new Float64Array(DIRECTIONS.length);
  forEachObservation(tangent, (normal) => {
    let best = -1;
    for (let bin = 0; bin < cosines.length; bin++) {
      const direction = DIRECTIONS[bin];
      cosines[bin] = direction[0] * normal[0] + direction[1] * normal[1] + direction[2] * normal[2];
      if (cosines[bin] > best) best = cosines[bin];
    }
    // A normal along an axis lies between bins. Sharing it keeps rounding from picking one.
    const bins: number[] = [];
    for (let bin = 0; bin < cosines.length; bin++) if (cosines[bin] > best - 1e-4) bins.push(bin);
    for (const bin of bins) histogram[bin] += normal[WEIGHT] / bins.length;
  });
  return [histogram];
}

/** The density of each of the radial feature's four components on its own. */
export function univariateDensities(bandwidths: Bandwidths): (radial: Observations) => Float64Array[] {
  return (radial) =>
    componentHistograms(radial, FINE_BINS, (cosine) => (cosine + 1) / 2).map((histogram, i) => {
      const width = bandwidths[i] / (i === MAGNITUDE ? LONGEST_CORD : 2);
      return new Float64Array(BINS).map((_, target) =>
        histogram.reduce((sum, weight, bin) => {
          const offset = ((bin + 0.5) / FINE_BINS - (target + 0.5) / BINS) / width;
          return sum + weight * Math.exp(-0.5 * offset * offset);
        }, 0),
      );
    });
}

/** The density of the normal alone, at the directions of the extended Gaussian image. */
export function normalDensity([x, y, z]: Bandwidths): (tangent: Observations) => Float32Array[] {
  const transform = gaussTransform([0, 0, 0, 0], DIRECTIONS, [x, y, z, BOUNDLESS]);
  return (tangent) => [transform(tangent).subarray(0, DIRECTIONS.length)];
}
