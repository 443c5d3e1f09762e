import type { Describe, Descriptor } from './descriptors/descriptor.js';
import { DESCRIPTORS, type DescriptorName } from './descriptors/index.js';
import { OctomatchError } from './errors.js';
import { geometryHash } from './geometry/geometry-hash.js';
import { mapOctants } from './geometry/octants.js';
import { POSE_REVISION, poseSurface, withPosedSurface } from './geometry/pose.js';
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

function describeBlock(surface: Surface, block: Describe[]): ArrayLike<number>[] {
  return block.map((describe) => surface.scoped(() => describe(surface)));
}

/** A mesh's signature and measures. The same mesh and profile always give the same bytes. */
export function extractShape(mesh: Mesh, profile: Profile): Shape {
  checkExtractable(profile);
  const global = profile.global.map((segment) => describerOf(profile, segment));
  const local = profile.fragment.map((segment) => describerOf(profile, segment));
  return withPosedSurface(mesh, (surface, { extents, eigenvalues, radius }) => {
    const describeFragment = (fragment: Surface): ArrayLike<number>[] => {
      poseSurface(fragment);
      return describeBlock(fragment, local);
    };
    const fragments = local.length > 0 ? mapOctants(surface, describeFragment) : [];
    return {
      signature: packSignature(profile, [describeBlock(surface, global), ...fragments]),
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
