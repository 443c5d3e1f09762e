// Choosing the bandwidths of a profile's densities (the density paper's section 3.2).
import { OctomatchError } from '../errors.js';
import { withPosedSurface } from '../geometry/pose.js';
import { sampleSurface } from '../geometry/sampling.js';
import type { Bandwidths } from '../kernels/gauss.js';
import type { Feature, Sampling } from '../kernels/observations.js';
import type { Mesh } from '../mesh.js';
import type { Profile, Segment } from '../profile.js';
import { checkBandwidths } from './density.js';
import { scottBandwidths } from './scott.js';

export type FeatureBandwidths = Partial<Record<Feature, Bandwidths>>;

export interface DensityOptions {
  /** For each feature, along x, y, z and the magnitude; or `mesh`, for Scott's rule on each surface. */
  bandwidths?: FeatureBandwidths | 'mesh';
  sampling?: Sampling;
}

/** Any-pose densities are left out: the 48 poses need one bandwidth for all three axes. */
const isAdjustable = ({ parameters, anyPose }: Segment): boolean => 'bandwidths' in parameters && !anyPose;

function densitiesOf(profile: Profile): Segment[] {
  const densities = profile.global.filter(isAdjustable);
  if (densities.length > 0) return densities;
  const problem = `profile ${profile.name} has no bandwidths to set; expected density, sr, st, sc or a join of them`;
  throw new OctomatchError('INVALID_ARGUMENT', problem);
}

/** A copy of a density profile with other bandwidths or another sampling. */
export function withDensityOptions(profile: Profile, { bandwidths, sampling }: DensityOptions): Profile {
  densitiesOf(profile);
  const adjust = (segment: Segment): Segment => {
    if (!isAdjustable(segment)) return segment;
    const given = bandwidths === 'mesh' ? bandwidths : bandwidths?.[segment.descriptor as Feature];
    const parameters = { ...segment.parameters, ...(sampling && { sampling }) };
    const chosen = given && {
      bandwidths: given === 'mesh' ? given : checkBandwidths(given),
    };
    return { ...segment, parameters: { ...parameters, ...chosen } };
  };
  return { ...profile, global: profile.global.map(adjust), fragment: profile.fragment.map(adjust) };
}

/** One mesh's Scott bandwidths, for each density of the profile. */
export function meshBandwidths(mesh: Mesh, profile: Profile): FeatureBandwidths {
  const densities = densitiesOf(profile);
  return withPosedSurface(mesh, (surface) =>
    Object.fromEntries(
      densities.map(({ descriptor, parameters }) => [
        descriptor,
        scottBandwidths(sampleSurface(surface, descriptor as Feature, parameters.sampling as Sampling)),
      ]),
    ),
  );
}

/** The database's bandwidths: the mean of its meshes', to three decimals, so that they can be typed again. */
export function databaseBandwidths(meshes: FeatureBandwidths[]): FeatureBandwidths {
  const mean = (feature: Feature, i: number): number =>
    Number((meshes.reduce((sum, mesh) => sum + mesh[feature]![i], 0) / meshes.length).toFixed(3));
  const features = Object.keys(meshes[0] ?? {}) as Feature[];
  return Object.fromEntries(features.map((feature) => [feature, [0, 1, 2, 3].map((i) => mean(feature, i))]));
}
