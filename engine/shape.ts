import type { Vector3 } from './mesh.js';
import type { Signature } from './signature.js';

/** What is known of a mesh beside its signature, in the mesh's own units. */
export interface Measures {
  triangles: number;
  area: number;
  /** The sides of the bounding box along the pose's axes, longest first. Rotation leaves them unchanged. */
  extents: Vector3;
  /** The surface's standard deviations along its principal axes, largest first. Exact, unlike `radius`. */
  spreads: Vector3;
  /** The mean distance of the surface from its centroid, which the pose scales to 1. */
  radius: number;
  /** Null when neither the file nor the user gave a unit. */
  unit: 'mm' | null;
  /** Equal for two meshes that list the same triangles with the same coordinates, in the same order. */
  geometryHash: string;
}

/** All that extraction gives for one mesh. */
export interface Shape {
  signature: Signature;
  measures: Measures;
}
