// The public API of the package.
export { compareSignatures, type SignatureComparison } from '../engine/distance/compare.js';
export { OctomatchError, type ErrorCode } from '../engine/errors.js';
export { createMesh, type Mesh, type MeshInput } from '../engine/mesh.js';
export type { Matching, Profile, Segment } from '../engine/profile.js';
export type { Measures, Shape } from '../engine/shape.js';
export {
  signatureFromValues,
  signatureValues,
  type Signature,
  type SignatureValues,
} from '../engine/signature.js';
export type { JobOptions, Progress } from './progress.js';
export { ShapeIndex, type Query, type SearchOptions, type SearchResult } from './shape-index.js';
export type { Entry, Metadata } from './store/entry.js';
