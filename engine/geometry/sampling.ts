import {
  MAGNITUDE,
  OBSERVATION_FLOATS,
  observationsOf,
  WEIGHT,
  type Feature,
  type Observations,
  type Sampling,
} from '../kernels/observations.js';
import type { Surface } from '../kernels/surface.js';

/** Even sampling keeps its points this close, on a surface about one unit from its centre. */
const SPACING = 0.125;
/** A surface with a great deal of area gets wider spacing, and no more points than about this. */
const MOST_POINTS = 3000;

/** Observations of a feature on a posed surface. */
export function sampleSurface(surface: Surface, feature: Feature, sampling: Sampling): Observations {
  return observationsOf(surface, feature, sampling, Math.max(SPACING, Math.sqrt(surface.area / MOST_POINTS)));
}

/** The mean distance of a surface from the origin. It has no short closed form, so it is sampled. */
export function meanDistance(surface: Surface): number {
  let sum = 0;
  sampleSurface(
    surface,
    'sr',
    'even',
  )((batch) => {
    let part = 0;
    for (let i = 0; i < batch.length; i += OBSERVATION_FLOATS)
      part += batch[i + MAGNITUDE] * batch[i + WEIGHT];
    sum += part;
  });
  return sum / surface.area;
}
