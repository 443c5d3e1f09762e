// Continuous principal component analysis (Vranic, 3D Model Retrieval, 2004).
import { OctomatchError } from '../errors.js';
import type { Matrix3, Surface } from '../kernels/surface.js';
import { withWorkspace } from '../kernels/workspace.js';
import type { Mesh, Vector3 } from '../mesh.js';
import { loadSurface } from './load.js';
import { principalAxes } from './principal-axes.js';
import { meanDistance } from './sampling.js';
import { settleAxis } from './settle-axis.js';
import { settlePlane } from './settle-plane.js';
import { dot, fromAxes, identity, mix, ORIGIN, scaled, sumOf } from './vectors.js';

/** A point p is posed at axes[i] . (p - centre) / radius. */
export interface Pose {
  centre: Vector3;
  /** Unit vectors, by falling eigenvalue. They may be left-handed. */
  axes: Matrix3;
  /** The mean distance of the surface from the centre. */
  radius: number;
  /** The variances of the surface along its principal axes, largest first. */
  eigenvalues: Vector3;
  /** The variances along `axes`. They differ from the eigenvalues only where those are close. */
  variances: Vector3;
  /** The sides of the bounding box, in the order of the axes. */
  extents: Vector3;
}

/** Must rise whenever posing or clipping would give other surfaces for the same mesh. */
export const POSE_REVISION = 1;

/** Eigenvalues closer than this share count as equal: their axes would follow the mesh and not the shape. */
const EQUAL = 0.15;
/** An integral of x|x| within this share of that of x squared is zero, which counts as positive. */
const BALANCED = 1e-4;

const scaledAxes = (axes: Matrix3, scale: number): Matrix3 =>
  axes.map((axis) => scaled(axis, scale)) as Matrix3;

/** A mesh's area can vanish in floats, and then so does every mean over it. */
function checkSize(size: number): number {
  if (size > 0) return size;
  const problem =
    'the mesh has no area to speak of: its triangles are under a ten-millionth of its size across';
  throw new OctomatchError('INVALID_MESH', problem);
}

function turn(surface: Surface, axes: Matrix3, turned: Matrix3, scale: number = 1): Matrix3 {
  surface.transform(ORIGIN, scaledAxes(turned, scale));
  return turned.map((axis) => fromAxes(axes, axis)) as Matrix3;
}

/**
 * The first half of posing, in place: centres a surface and turns it onto its axes. Their signs are left as
 * they fall, and the variances sum to 1.
 */
export function alignSurface(surface: Surface): Pick<Pose, 'centre' | 'axes' | 'eigenvalues' | 'variances'> {
  const { centroid, covariance } = surface.moments();
  const principal = principalAxes(covariance);
  const { eigenvalues } = principal;
  let { axes } = principal;
  surface.transform(centroid, scaledAxes(axes, 1 / Math.sqrt(checkSize(sumOf(eigenvalues)))));
  const [firstTwo, lastTwo] = [0, 1].map((i) => eigenvalues[i + 1] > (1 - EQUAL) * eigenvalues[i]);
  if (firstTwo && lastTwo) axes = turn(surface, axes, settleAxis(surface));
  if (firstTwo || lastTwo) axes = turn(surface, axes, settlePlane(surface, firstTwo ? 2 : 0));
  const variances = axes.map((axis) => dot(axis, fromAxes(covariance, axis))) as Vector3;
  return { centre: centroid, axes, eigenvalues, variances };
}

/** Brings a surface into its pose, in place, and gives that pose in the surface's former coordinates. */
export function poseSurface(surface: Surface): Pose {
  const { centre, axes, eigenvalues, variances } = alignSurface(surface);
  const variance = sumOf(eigenvalues);
  const skew = surface.skew();
  const isBackward = (i: number): boolean => skew[i] < (-BALANCED * surface.area * variances[i]) / variance;
  const flips = identity().map((axis, i) => scaled(axis, isBackward(i) ? -1 : 1)) as Matrix3;
  const distance = checkSize(meanDistance(surface));
  const flipped = turn(surface, axes, flips, 1 / distance);
  const radius = distance * Math.sqrt(variance);
  return {
    centre,
    axes: flipped,
    radius,
    eigenvalues,
    variances,
    extents: mix(surface.high, radius, surface.low, -radius),
  };
}

/** Lends `work` a mesh's posed surface, and its pose in the mesh's own coordinates. */
export function withPosedSurface<T>(mesh: Mesh, work: (surface: Surface, pose: Pose) => T): T {
  return withWorkspace((workspace) => {
    const { surface, origin, unit } = loadSurface(workspace, mesh);
    const { centre, axes, radius, eigenvalues, variances, extents } = poseSurface(surface);
    return work(surface, {
      centre: mix(origin, 1, centre, unit),
      axes,
      radius: radius * unit,
      eigenvalues: scaled(eigenvalues, unit * unit),
      variances: scaled(variances, unit * unit),
      extents: scaled(extents, unit),
    });
  });
}

export function poseOf(mesh: Mesh): Pose {
  return withPosedSurface(mesh, (_, pose) => pose);
}
