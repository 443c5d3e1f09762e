import { OctomatchError } from './errors.js';

export type Vector3 = [number, number, number];

/** A triangle mesh that has passed `createMesh`. Winding carries no meaning. */
export interface Mesh {
  /** x, y and z of each vertex. Vertices that no triangle uses are not part of the shape. */
  positions: Float64Array;
  /** Three vertex numbers a triangle. */
  indices: Uint32Array;
  /** Set when the positions are known to be millimetres. */
  unit?: 'mm';
}

/** A mesh as a caller has it. Without `indices`, every three vertices are a triangle. */
export interface MeshInput {
  positions: ArrayLike<number>;
  indices?: ArrayLike<number>;
  unit?: 'mm';
}

function invalid(message: string): OctomatchError {
  return new OctomatchError('INVALID_MESH', message);
}

/** The total area of the triangles. */
export function surfaceArea({ positions: p, indices }: Mesh): number {
  let twice = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ux = p[b] - p[a];
    const uy = p[b + 1] - p[a + 1];
    const uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a];
    const vy = p[c + 1] - p[a + 1];
    const vz = p[c + 2] - p[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    twice += Math.sqrt(x * x + y * y + z * z);
  }
  return twice / 2;
}

/** Checks that the input is a surface with some area. Arrays of the right type are kept, not copied. */
export function createMesh({ positions, indices, unit }: MeshInput): Mesh {
  const vertices = positions?.length / 3;
  if (!Number.isInteger(vertices)) throw invalid('positions must hold three numbers a vertex');
  const corners = indices ?? new Uint32Array(vertices).map((_, i) => i);
  if (corners.length === 0) throw invalid('the mesh has no triangles');
  if (corners.length % 3 !== 0) throw invalid(`found ${corners.length} corners; expected three a triangle`);

  const points = positions instanceof Float64Array ? positions : Float64Array.from(positions);
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i];
    if (vertex >>> 0 !== vertex || vertex >= vertices) {
      throw invalid(`triangle ${Math.floor(i / 3)} uses vertex ${vertex}; expected 0 to ${vertices - 1}`);
    }
    if (!Number.isFinite(points[3 * vertex] + points[3 * vertex + 1] + points[3 * vertex + 2])) {
      throw invalid(`vertex ${vertex} has a coordinate that is not a finite number`);
    }
  }

  const mesh: Mesh = {
    positions: points,
    indices: corners instanceof Uint32Array ? corners : Uint32Array.from(corners),
    ...(unit && { unit }),
  };
  const area = surfaceArea(mesh);
  if (area === 0) throw invalid('the mesh has no area: every triangle is a line or a point');
  if (!Number.isFinite(area)) throw invalid('the coordinates are too large to compute an area');
  return mesh;
}
