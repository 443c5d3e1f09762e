import { surfaceArea, type Mesh, type Vector3 } from '../../mesh.js';
import { cross, scaled } from '../vectors.js';
import { createRandom } from '../../random.js';
import { poseOf } from '../pose.js';
import { roundingOf } from './rounding.js';
import { applyToAll, between, frameOf, minus, norm, pointAt, turn, type Transform } from './transform.js';
import { TriangleTree } from './triangle-tree.js';

const SURFACE_PROBES = 64;
const VERTEX_PROBES = 32;

/** A mesh made ready for alignment. Keep it to align one mesh with many. */
export class PreparedMesh {
  /** The mesh about its centroid and along its principal axes. It is neither rescaled nor mirrored. */
  readonly mesh: Mesh;
  /** From the coordinates that the mesh came in to those of `mesh`. */
  readonly frame: Transform;
  readonly spreads: Vector3;
  /** Of the bounding box along the principal axes. */
  readonly diagonal: number;
  /** See `roundingOf`. */
  readonly rounding: number;

  private knownTree: TriangleTree | undefined;
  private knownProbes: Vector3[] | undefined;

  constructor(source: Mesh) {
    const { positions, indices, unit } = withoutUnusedVertices(source);
    const { centre, axes, eigenvalues, extents } = poseOf(source);
    const rotation = frameOf(axes[0], axes[1]);
    this.frame = { rotation, scale: 1, shift: scaled(turn(rotation, centre), -1) };
    this.mesh = { positions: applyToAll(this.frame, positions), indices, unit };
    this.spreads = eigenvalues.map((value) => Math.sqrt(Math.max(value, 0))) as Vector3;
    this.diagonal = norm(extents);
    this.rounding = roundingOf(positions);
  }

  get tree(): TriangleTree {
    return (this.knownTree ??= new TriangleTree(this.mesh));
  }

  /** A few points that stand for the surface while an alignment is sought. */
  get probes(): Vector3[] {
    const { mesh } = this;
    return (this.knownProbes ??= [...pick(mesh.positions, VERTEX_PROBES), ...scatter(mesh, SURFACE_PROBES)]);
  }

  /** The vertex with the highest score. */
  topVertex(score: (point: Vector3) => number): number {
    const { positions } = this.mesh;
    let [top, highest] = [0, -Infinity];
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      const value = score(pointAt(positions, vertex));
      if (value > highest) [top, highest] = [vertex, value];
    }
    return top;
  }
}

/** Up to `count` points, evenly spaced in the list. */
function pick(positions: Float64Array, count: number): Vector3[] {
  const total = positions.length / 3;
  const length = Math.min(count, total);
  return Array.from({ length }, (_, i) => pointAt(positions, Math.floor((i * total) / length)));
}

/** About `count` points, one in each equal share of the area. */
function scatter(mesh: Mesh, count: number): Vector3[] {
  const { positions, indices } = mesh;
  const random = createRandom(1);
  const share = surfaceArea(mesh) / count;
  const points: Vector3[] = [];
  for (let i = 0, area = 0; i < indices.length; i += 3) {
    const [a, b, c] = [
      pointAt(positions, indices[i]),
      pointAt(positions, indices[i + 1]),
      pointAt(positions, indices[i + 2]),
    ];
    area += norm(cross(minus(b, a), minus(c, a))) / 2;
    while ((points.length + 0.5) * share < area)
      points.push(between(a, between(b, c, random()), Math.sqrt(random())));
  }
  return points;
}

function withoutUnusedVertices(mesh: Mesh): Mesh {
  const positions = new Float64Array(mesh.positions.length);
  const indices = new Uint32Array(mesh.indices.length);
  const renumbered = new Int32Array(positions.length / 3).fill(-1);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = mesh.indices[i];
    if (renumbered[vertex] < 0) {
      for (let k = 0; k < 3; k++) positions[3 * count + k] = mesh.positions[3 * vertex + k];
      renumbered[vertex] = count++;
    }
    indices[i] = renumbered[vertex];
  }
  return { ...mesh, positions: positions.subarray(0, 3 * count), indices };
}
