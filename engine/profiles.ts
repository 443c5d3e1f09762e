import type { Descriptor } from './descriptors/descriptor.js';
import { DESCRIPTORS, type DescriptorName } from './descriptors/index.js';
import { OctomatchError } from './errors.js';
import { POSE_REVISION } from './geometry/pose.js';
import type { Bandwidths } from './kernels/gauss.js';
import type { Profile, Segment } from './profile.js';

type ParametersOf<Name extends DescriptorName> = Parameters<(typeof DESCRIPTORS)[Name]['size']>[0];

function segment<Name extends DescriptorName>(
  name: Name,
  parameters: ParametersOf<Name>,
  weight: number = 1,
): Segment {
  const { revision, size }: Descriptor = DESCRIPTORS[name];
  return { descriptor: name, revision, parameters, size: size(parameters), weight };
}

/** As in the papers: one pose, no power, and the same descriptors for the whole and for each fragment. */
function paperProfile(name: string, block: Segment[]): Profile {
  return {
    name,
    revision: POSE_REVISION,
    power: 1,
    global: block,
    fragment: block,
    parts: 6,
    localWeight: 0.5,
  };
}

function weightedBySize(block: Segment[]): Segment[] {
  const total = block.reduce((sum, { size }) => sum + size, 0);
  return block.map((part) => ({ ...part, weight: part.size / total }));
}

const evenlySpaced = (first: number, last: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => first + ((last - first) * i) / (count - 1));

const RSH = segment('rsh', { rays: 64, degrees: 16 });

const DSR = weightedBySize([
  segment('dbd', { side: 128, limit: 5, flipless: false }),
  segment('sil', { rays: 256, frequencies: 50 }),
  RSH,
]);

type PaperFeature = 'sr' | 'st' | 'sc';

const DENSITIES: Record<PaperFeature, { magnitudes: number[]; bandwidths: Bandwidths }> = {
  sr: { magnitudes: evenlySpaced(0.25, 2, 8), bandwidths: [0.35, 0.25, 0.2, 0.2] },
  st: { magnitudes: evenlySpaced(0.06, 1.3, 8), bandwidths: [0.2, 0.25, 0.35, 0.15] },
  sc: { magnitudes: evenlySpaced(0.25, 2, 8), bandwidths: [0.15, 0.25, 0.2, 0.2] },
};

function densityProfile(name: string, features: PaperFeature[]): Profile {
  const block = features.map((feature) =>
    segment(feature, { sampling: 'simpson', ...DENSITIES[feature] }, 1 / features.length),
  );
  return paperProfile(name, block);
}

/** The segment, taken on the stretched surface; see `stretchSurface`. */
const stretched = (part: Segment): Segment => ({ ...part, parameters: { ...part.parameters, stretch: 0.7 } });

function anyPoseDensity(
  name: 'sr' | 'st' | 'sa' | 'sv',
  magnitudes: number[],
  width: number,
  weight: number,
): Segment {
  return {
    ...stretched(segment(name, { magnitudes, bandwidths: [0.25, 0.25, 0.25, width] }, weight)),
    anyPose: true,
  };
}

const FUSED: Profile = {
  name: 'fused',
  revision: POSE_REVISION,
  power: 0.7,
  global: [
    stretched(segment('dbd', { side: 64, limit: 6, flipless: true }, 0.4)),
    segment('sil', { rays: 64, frequencies: 16 }, 0.3),
    stretched(segment('sil', { rays: 64, frequencies: 24 }, 0.2)),
    stretched(segment('rsh', { rays: 32, degrees: 12 }, 0.2)),
    anyPoseDensity('sr', [0.65, 1.65], 0.35, 0.5),
    anyPoseDensity('st', [0.5], 1, 0.3),
    anyPoseDensity('sa', [0.25, 0.8], 0.2, 0.5),
    anyPoseDensity('sv', [0, 0.55, 1.1], 0.28, 0.7),
  ],
  fragment: [stretched(segment('dbd', { side: 48, limit: 5, flipless: true }))],
  parts: 6,
  localWeight: 1.2,
};

const PROFILES: Profile[] = [
  FUSED,
  paperProfile('dbd', [segment('dbd', { side: 128, limit: 8, flipless: false })]),
  paperProfile('sil', [segment('sil', { rays: 256, frequencies: 100 })]),
  paperProfile('rsh', [RSH]),
  paperProfile('dsr', DSR),
  ...['sr', 'st', 'sc', 'sr+st', 'sr+sc', 'st+sc'].map((name) =>
    densityProfile(name, name.split('+') as PaperFeature[]),
  ),
  densityProfile('density', ['sr', 'st', 'sc']),
];

export const DEFAULT_PROFILE = FUSED.name;
export const PROFILE_NAMES: readonly string[] = PROFILES.map(({ name }) => name);

/** The profile of that name. Densities may be joined in any order, and all three are `density`. */
export function getProfile(name: string): Profile {
  const sorted = (joined: string): string => String(joined).split('+').sort().join('+');
  const wanted = sorted(name) === 'sc+sr+st' ? 'density' : sorted(name);
  const profile = PROFILES.find((known) => sorted(known.name) === wanted);
  if (profile) return profile;
  const known = PROFILE_NAMES.join(', ');
  throw new OctomatchError(
    'INVALID_ARGUMENT',
    `the profile is ${JSON.stringify(name)}; expected one of ${known}`,
  );
}
