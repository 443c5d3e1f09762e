import type { Mesh, Vector3 } from '../engine/mesh.js';
import type { Random } from '../engine/random.js';

const WAVES = 3;
const WEAKEST = 0.03;
const STRONGEST = 0.3;

function bounds({ positions, indices }: Mesh): { centre: Vector3; half: number } {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (const vertex of indices) {
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], positions[3 * vertex + axis]);
      high[axis] = Math.max(high[axis], positions[3 * vertex + axis]);
    }
  }
  const centre = low.map((value, axis) => (value + high[axis]) / 2) as Vector3;
  return { centre, half: Math.max(...high.map((value, axis) => value - centre[axis])) };
}

/**
 * A relative of the mesh: stretched, sheared and bent by a few long waves. The strength varies from one call
 * to the next, so that a corpus holds near-copies as well as distant cousins.
 */
export function deform(mesh: Mesh, random: Random): Mesh {
  const { centre, half } = bounds(mesh);
  const strength = WEAKEST + (STRONGEST - WEAKEST) * random();
  const vector = (scale: number): number[] => [0, 1, 2].map(() => scale * (2 * random() - 1));
  const linear = [0, 1, 2].map((axis) =>
    vector(strength / 3).with(axis, Math.exp(1.5 * strength * (2 * random() - 1))),
  );
  const waves = Array.from({ length: WAVES }, () => ({
    along: vector(2.5),
    push: vector(strength / 3),
    phase: 2 * Math.PI * random(),
  }));

  const positions = new Float64Array(mesh.positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    const x = (mesh.positions[at] - centre[0]) / half;
    const y = (mesh.positions[at + 1] - centre[1]) / half;
    const z = (mesh.positions[at + 2] - centre[2]) / half;
    for (let axis = 0; axis < 3; axis++) {
      const row = linear[axis];
      positions[at + axis] = half * (row[0] * x + row[1] * y + row[2] * z);
    }
    for (const { along, push, phase } of waves) {
      const height = half * Math.sin(along[0] * x + along[1] * y + along[2] * z + phase);
      for (let axis = 0; axis < 3; axis++) positions[at + axis] += push[axis] * height;
    }
  }
  return { positions, indices: mesh.indices };
}
