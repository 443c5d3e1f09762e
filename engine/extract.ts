import { checkNumber } from './check.js';
import type { Describe, Descriptor } from './descriptors/descriptor.js';
import { DESCRIPTORS, type DescriptorName } from './descriptors/index.js';
import { messageOf, OctomatchError } from './errors.js';
import { geometryHash } from './geometry/geometry-hash.js';
import { mapOctants } from './geometry/octants.js';
import { alignSurface, POSE_REVISION, poseSurface, withPosedSurface, type Pose } from './geometry/pose.js';
import { stretchSurface } from './geometry/stretch.js';
import type { Surface } from './kernels/surface.js';
import { surfaceArea, type Mesh, type Vector3 } from './mesh.js';
import type { Profile, Segment } from './profile.js';
import type { Shape } from './shape.js';
import { packSignature } from './signature.js';

function mismatch({ name }: Profile, problem: string): OctomatchError {
  return new OctomatchError('PROFILE_MISMATCH', `profile ${name} cannot describe meshes: ${problem}`);
}

function descriptorOf(
  profile: Profile,
  { descriptor: name, revision, parameters, size }: Segment,
): Descriptor {
  if (!Object.hasOwn(DESCRIPTORS, name)) {
    throw mismatch(
      profile,
      `its descriptor is "${name}"; expected one of ${Object.keys(DESCRIPTORS).join(', ')}`,
    );
  }
  const descriptor: Descriptor = DESCRIPTORS[name as DescriptorName];
  if (revision !== descriptor.revision) {
    throw mismatch(profile, `its ${name} has revision ${revision}; expected ${descriptor.revision}`);
  }
  try {
    descriptor.check(parameters);
    checkNumber('stretch', parameters.stretch ?? 0, 0, 1);
  } catch (error) {
    throw mismatch(profile, `in its ${name}, ${messageOf(error)}`);
  }
  if (size !== descriptor.size(parameters)) {
    throw mismatch(profile, `its ${name} has ${size} values; expected ${descriptor.size(parameters)}`);
  }
  return descriptor;
}

/** Throws unless this code can make the profile's signatures, as it cannot for imported vectors. */
export function checkExtractable(profile: Profile): void {
  for (const segment of [...profile.global, ...profile.fragment]) descriptorOf(profile, segment);
  if (profile.revision !== POSE_REVISION) {
    throw mismatch(profile, `its pose has revision ${profile.revision}; expected ${POSE_REVISION}`);
  }
}

/** By descriptor and parameters, since a worker is sent a fresh copy of its profile with each job. */
const prepared = new Map<string, Describe>();

function describerOf(profile: Profile, segment: Segment): Describe {
  const key = JSON.stringify([segment.descriptor, segment.parameters]);
  const describe = prepared.get(key) ?? descriptorOf(profile, segment).prepare(segment.parameters);
  prepared.set(key, describe);
  return describe;
}

/** Describes a posed surface. Segments with the same `stretch` parameter share one stretched copy. */
function blockDescriber(
  profile: Profile,
  block: Segment[],
): (surface: Surface, pose: Pick<Pose, 'variances'>) => ArrayLike<number>[] {
  const describers = block.map((segment) => describerOf(profile, segment));
  return (surface, { variances }) =>
    surface.scoped(() => {
      const copies = new Map([[0, surface]]);
      return block.map(({ parameters }, i) => {
        const strength = Number(parameters.stretch ?? 0);
        const copy = copies.get(strength) ?? stretchSurface(surface, variances, strength);
        copies.set(strength, copy);
        return describers[i](copy);
      });
    });
}

/** A mesh's signature and measures. The same mesh and profile always give the same bytes. */
export function extractShape(mesh: Mesh, profile: Profile): Shape {
  checkExtractable(profile);
  const describeWhole = blockDescriber(profile, profile.global);
  const describeFragment = blockDescriber(profile, profile.fragment);
  const isLoose = (segment: Segment): boolean | undefined =>
    descriptorOf(profile, segment).ignoresSignsAndScale?.(segment.parameters);
  const poseFragment = profile.fragment.every(isLoose) ? alignSurface : poseSurface;
  return withPosedSurface(mesh, (surface, pose) => {
    const { extents, eigenvalues, radius } = pose;
    const fragments = mapOctants(surface, (fragment) => describeFragment(fragment, poseFragment(fragment)));
    return {
      signature: packSignature(profile, [describeWhole(surface, pose), ...fragments]),
      measures: {
        triangles: mesh.indices.length / 3,
        area: surfaceArea(mesh),
        extents: extents.toSorted((a, b) => b - a) as Vector3,
        spreads: eigenvalues.map(Math.sqrt) as Vector3,
        radius,
        unit: mesh.unit ?? null,
        geometryHash: geometryHash(mesh),
      },
    };
  });
}
