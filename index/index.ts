// The public API of the package.
export { compareSignatures, type SignatureComparison } from '../engine/distance/compare.js';
export { messageOf, OctomatchError, type ErrorCode } from '../engine/errors.js';
export { extractShape } from '../engine/extract.js';
export {
  LIMITS,
  loadMesh,
  MODEL_EXTENSIONS,
  readMesh,
  UNITS,
  type LoadOptions,
  type ReadOptions,
  type Unit,
} from '../engine/formats/index.js';
export { octantsOf } from '../engine/geometry/octants.js';
export { poseOf, type Pose } from '../engine/geometry/pose.js';
export { createMesh, type Mesh, type MeshInput, type Vector3 } from '../engine/mesh.js';
export type { Matching, Profile, Segment } from '../engine/profile.js';
export { DEFAULT_PROFILE, getProfile, PROFILE_NAMES } from '../engine/profiles.js';
export type { Measures, Shape } from '../engine/shape.js';
export {
  signatureFromValues,
  signatureValues,
  type Signature,
  type SignatureValues,
} from '../engine/signature.js';
export * from './exchange/index.js';
export * from './compare/index.js';
export * from './duplicates/index.js';
export type { UpdateOptions } from './filter/update.js';
export type { CreateOptions, OpenOptions } from './open-store.js';
export type { JobOptions, Progress } from './progress.js';
export * from './query/index.js';
export { resolveProfile } from './resolve-profile.js';
export { ShapeIndex, type IndexInfo } from './shape-index.js';
export type { Entry, Metadata, MetadataValue } from './store/entry.js';
export * from './ingest/index.js';
export * from './metadata/index.js';
export * from './evaluate/index.js';
export * from './queue/index.js';
export * from './bench/index.js';
export * from './upkeep/index.js';
