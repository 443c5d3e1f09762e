import { Surface, TRIANGLE_FLOATS } from '../kernels/surface.js';
import type { Workspace } from '../kernels/workspace.js';
import type { Mesh, Vector3 } from '../mesh.js';

/**
 * A triangle lower than this share of its length is a line. Whether it has any area is up to rounding, and
 * it must not widen the bounding box or the outlines.
 */
const NEEDLE = 1e-5;

export interface LoadedMesh {
  surface: Surface;
  /** A point p of the surface is origin + unit x p in the mesh. */
  origin: Vector3;
  unit: number;
}

/** Marks the triangles that are no lower than `needle`, and finds their number, area and centroid, and the area lost. */
function survey(
  { positions: p, indices }: Mesh,
  needle: number,
): { kept: Uint8Array; count: number; area: number; lost: number; centroid: Vector3 } {
  const kept = new Uint8Array(indices.length / 3);
  let count = 0;
  let area = 0;
  let lost = 0;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let t = 0; t < kept.length; t++) {
    const a = 3 * indices[3 * t];
    const b = 3 * indices[3 * t + 1];
    const c = 3 * indices[3 * t + 2];
    const ux = p[b] - p[a];
    const uy = p[b + 1] - p[a + 1];
    const uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a];
    const vy = p[c + 1] - p[a + 1];
    const vz = p[c + 2] - p[a + 2];
    const uu = ux * ux + uy * uy + uz * uz;
    const vv = vx * vx + vy * vy + vz * vz;
    const sumOfSquares = uu + vv - (ux * vx + uy * vy + uz * vz);
    const twiceArea = Math.sqrt(
      (uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2,
    );
    if (twiceArea <= needle * sumOfSquares) {
      lost += twiceArea / 2;
      continue;
    }
    kept[t] = 1;
    count++;
    area += twiceArea / 2;
    x += twiceArea * (p[a] + p[b] + p[c]);
    y += twiceArea * (p[a + 1] + p[b + 1] + p[c + 1]);
    z += twiceArea * (p[a + 2] + p[b + 2] + p[c + 2]);
  }
  return { kept, count, area, lost, centroid: [x / (6 * area), y / (6 * area), z / (6 * area)] };
}

/** Copies a mesh into a workspace. It is centred and scaled in doubles first, so that floats lose nothing. */
export function loadSurface(workspace: Workspace, mesh: Mesh): LoadedMesh {
  const trimmed = survey(mesh, NEEDLE);
  // A surface that has much of its area in needles, such as a long wire, is meant that way.
  const { kept, count, area, centroid } = trimmed.lost < 0.01 * trimmed.area ? trimmed : survey(mesh, 0);
  const unit = Math.sqrt(area);
  const surface = Surface.allocate(workspace, count);
  const floats = surface.floats();
  const { positions, indices } = mesh;
  const [x, y, z] = centroid;
  const scale = 1 / unit;
  for (let t = 0, next = 0; t < kept.length; t++) {
    if (!kept[t]) continue;
    for (let corner = 3 * t; corner < 3 * t + 3; corner++, next += TRIANGLE_FLOATS / 3) {
      const at = 3 * indices[corner];
      floats[next] = (positions[at] - x) * scale;
      floats[next + 1] = (positions[at + 1] - y) * scale;
      floats[next + 2] = (positions[at + 2] - z) * scale;
      floats[next + 3] = 0;
    }
  }
  return { surface, origin: centroid, unit };
}
