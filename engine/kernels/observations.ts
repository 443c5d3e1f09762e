import type { Surface } from './surface.js';

/** An observation is a point in the unit ball (x, y, z), a magnitude and a weight. */
export const OBSERVATION_FLOATS = 5;
export const MAGNITUDE = 3;
export const WEIGHT = 4;

const FEATURES = ['sr', 'st', 'sc', 'sa'] as const;
export const SAMPLINGS = ['simpson', 'barycentre', 'even'] as const;
const CAPACITY = 12288;

/** The density paper's radial, tangent-plane and cross-product features, and the radial alignment. */
export type Feature = (typeof FEATURES)[number];
/** One observation a triangle, as a nine-point average or at its barycentre; or evenly spread points. */
export type Sampling = (typeof SAMPLINGS)[number];

/** Hands each batch of observations to a visitor, which must not keep it. Weights are areas. */
export type Observations = (visit: (batch: Float32Array) => void) => void;

/** Observations of a feature. Even sampling puts its points about `spacing` apart. */
export function observationsOf(
  surface: Surface,
  feature: Feature,
  sampling: Sampling,
  spacing: number,
): Observations {
  const { workspace } = surface;
  const { observe, observationsWritten } = workspace.exports;
  const kind = [FEATURES.indexOf(feature), SAMPLINGS.indexOf(sampling)];
  return (visit) =>
    surface.scoped(() => {
      const out = workspace.allocate(4 * OBSERVATION_FLOATS * CAPACITY);
      for (let done = 0; done < surface.count;) {
        done += observe(surface.addressOf(done), surface.count - done, ...kind, spacing, out, CAPACITY);
        visit(workspace.view(Float32Array, out, OBSERVATION_FLOATS * observationsWritten()));
      }
    });
}
