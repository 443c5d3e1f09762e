import { createHash } from 'node:crypto';
import type { Mesh } from '../mesh.js';

const batch = new Float64Array(3 * 4096);

/** A digest of the triangles' coordinates in order, however their vertices are numbered or shared. */
export function geometryHash({ positions, indices }: Mesh): string {
  const hash = createHash('sha256');
  for (let corner = 0; corner < indices.length;) {
    let filled = 0;
    for (; filled < batch.length && corner < indices.length; filled += 3, corner++) {
      const at = 3 * indices[corner];
      // Adding zero turns -0 into 0.
      batch[filled] = positions[at] + 0;
      batch[filled + 1] = positions[at + 1] + 0;
      batch[filled + 2] = positions[at + 2] + 0;
    }
    hash.update(batch.subarray(0, filled));
  }
  return hash.digest('hex').slice(0, 32);
}
