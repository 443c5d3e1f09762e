// Continuous principal component analysis (Vranic, 3D Model Retrieval, 2004).
import type { Matrix3, Surface } from '../kernels/surface.js';
import { withWorkspace } from '../kernels/workspace.js';
import type { Mesh, Vector3 } from '../mesh.js';
import { loadSurface } from './load.js';
import { principalAxes } from './principal-axes.js';
import { meanDistance } from './sampling.js';
import { settleAxis } from './settle-axis.js';
import { settlePlane } from './settle-plane.js';
import { fromAxes, identity, mix, ORIGIN, scaled } from './vectors.js';

/** A point p is posed at axes[i] . (p - centre) / radius. */
export interface Pose {
  centre: Vector3;
  /** Unit vectors, by falling eigenvalue. They may be left-handed. */
  axes: Matrix3;
  /** The mean distance of the surface from the centre. */
  radius: number;
  /** The variances of the surface along its principal axes, largest first. */
  eigenvalues: Vector3;
  /** The sides of the bounding box, in the order of the axes. */
  extents: Vector3;
}

/** Must rise whenever posing or clipping would give other surfaces for the same mesh. */
export const POSE_REVISION = 1;

/** Eigenvalues closer than this share count as equal: their axes would follow the mesh and not the shape. */
const EQUAL = 0.03;
/** An integral of x|x| within this share of that of x squared is zero, which counts as positive. */
const BALANCED = 1e-4;

const scaledAxes = (axes: Matrix3, scale: number): Matrix3 =>
  axes.map((axis) => scaled(axis, scale)) as Matrix3;

/** Brings a surface into its pose, in place, and gives that pose in the surface's former coordinates. */
export function poseSurface(surface: Surface): Pose {
  const { centroid, covariance } = surface.moments();
  const { axes: principal, eigenvalues } = principalAxes(covariance);
  const variance = eigenvalues[0] + eigenvalues[1] + eigenvalues[2];
  surface.transform(centroid, scaledAxes(principal, 1 / Math.sqrt(variance)));

  let axes = principal;
  const turn = (turned: Matrix3, scale: number = 1): void => {
    surface.transform(ORIGIN, scaledAxes(turned, scale));
    axes = turned.map((axis) => fromAxes(axes, axis)) as Matrix3;
  };
  const [firstTwo, lastTwo] = [0, 1].map((i) => eigenvalues[i + 1] > (1 - EQUAL) * eigenvalues[i]);
  if (firstTwo && lastTwo) turn(settleAxis(surface));
  if (firstTwo || lastTwo) turn(settlePlane(surface, firstTwo ? 2 : 0));

  const skew = surface.skew();
  const isBackward = (i: number): boolean => skew[i] < (-BALANCED * surface.area * eigenvalues[i]) / variance;
  const distance = meanDistance(surface);
  turn(identity().map((axis, i) => scaled(axis, isBackward(i) ? -1 : 1)) as Matrix3, 1 / distance);

  const radius = distance * Math.sqrt(variance);
  return {
    centre: centroid,
    axes,
    radius,
    eigenvalues,
    extents: mix(surface.high, radius, surface.low, -radius),
  };
}

/** Lends `work` a mesh's posed surface, and its pose in the mesh's own coordinates. */
export function withPosedSurface<T>(mesh: Mesh, work: (surface: Surface, pose: Pose) => T): T {
  return withWorkspace((workspace) => {
    const { surface, origin, unit } = loadSurface(workspace, mesh);
    const { centre, axes, radius, eigenvalues, extents } = poseSurface(surface);
    return work(surface, {
      centre: mix(origin, 1, centre, unit),
      axes,
      radius: radius * unit,
      eigenvalues: scaled(eigenvalues, unit * unit),
      extents: scaled(extents, unit),
    });
  });
}

export function poseOf(mesh: Mesh): Pose {
  return withPosedSurface(mesh, (_, pose) => pose);
}
