import type { Accessor } from '@gltf-transform/core';
import { type Affine, imageOf } from '../affine.js';
import { invalidFile, type RawMesh } from '../reader.js';
import { checkVertex, type Part } from '../scene.js';
import type { Accessors } from './accessors.js';
import { entry, type GltfPrimitive, TRIANGLE_STRIP, TRIANGLES } from './schema.js';

/** How a node bends its mesh when no animation plays. */
export interface Deformation {
  /** Of the morph targets. */
  weights: number[];
  /** From the mesh's coordinates to the scene's, for each joint of its skin. */
  joints?: Affine[];
}

export function partOf(primitive: GltfPrimitive, accessors: Accessors, deformation: Deformation): Part {
  const { mode } = primitive;
  const points = accessors(primitive.attributes.POSITION, 'VEC3').getCount();
  const order =
    primitive.indices === undefined ? undefined : accessors(primitive.indices, 'SCALAR').getArray();
  const length = order?.length ?? points;
  const triangles = mode === TRIANGLES ? Math.floor(length / 3) : Math.max(0, length - 2);
  // Many primitives may share one large list of points. Each then takes only those that it uses.
  const gathers = 3 * triangles < points;
  const vertices = gathers ? 3 * triangles : points;
  const joints = 'JOINTS_0' in primitive.attributes ? deformation.joints : undefined;

  function load(): RawMesh {
    const indices = new Uint32Array(3 * triangles);
    for (let i = 0; i < indices.length; i++) {
      const place = placeOf(mode, i);
      indices[i] = checkVertex(order ? order[place] : place, points);
    }
    const sources = gathers ? indices : new Uint32Array(points).map((_, i) => i);
    const positions = new Float64Array(3 * vertices);
    const add = (index: number, weight: number): void =>
      addScaled(positions, sources, perVertex(accessors(index, 'VEC3'), points), weight);
    add(primitive.attributes.POSITION, 1);
    primitive.targets.forEach((target, i) => {
      if (deformation.weights[i] && 'POSITION' in target) add(target.POSITION, deformation.weights[i]);
    });
    return {
      positions: joints
        ? skinned(positions, sources, influencesOf(primitive, accessors, points), joints)
        : positions,
      indices: gathers ? indices.map((_, i) => i) : indices,
    };
  }

  return { vertices, triangles, load, isPlaced: joints !== undefined };
}

/** Where the primitive's list has the given corner, counted three a triangle. */
function placeOf(mode: number, corner: number): number {
  if (mode === TRIANGLES) return corner;
  const within = corner % 3;
  return mode === TRIANGLE_STRIP || within > 0 ? (corner - within) / 3 + within : 0;
}

function perVertex(accessor: Accessor, points: number): Accessor {
  if (accessor.getCount() >= points) return accessor;
  throw invalidFile(
    `an attribute has ${accessor.getCount()} elements; expected one for each of ${points} vertices`,
  );
}

function addScaled(positions: Float64Array, sources: Uint32Array, accessor: Accessor, weight: number): void {
  const values = accessor.getArray()!;
  const isNormalized = accessor.getNormalized();
  const point = [0, 0, 0];
  for (let i = 0; i < sources.length; i++) {
    if (isNormalized) accessor.getElement(sources[i], point);
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * i + axis] += weight * (isNormalized ? point[axis] : values[3 * sources[i] + axis]);
    }
  }
}

/** The joints and the weights of each vertex, in sets of four. */
function influencesOf({ attributes }: GltfPrimitive, accessors: Accessors, points: number): Accessor[][] {
  const sets: Accessor[][] = [];
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    sets.push(
      ['JOINTS', 'WEIGHTS'].map((name) => perVertex(accessors(attributes[`${name}_${set}`], 'VEC4'), points)),
    );
  }
  return sets;
}

function skinned(
  positions: Float64Array,
  sources: Uint32Array,
  sets: Accessor[][],
  joints: Affine[],
): Float64Array {
  const result = new Float64Array(positions.length);
  const numbers = [0, 0, 0, 0];
  const weights = [0, 0, 0, 0];
  for (let at = 0; at < positions.length; at += 3) {
    let total = 0;
    for (const [jointsOf, weightsOf] of sets) {
      jointsOf.getElement(sources[at / 3], numbers);
      weightsOf.getElement(sources[at / 3], weights);
      for (let k = 0; k < 4; k++) {
        if (weights[k] === 0) continue;
        const joint = entry(joints, numbers[k], 'joint');
        for (let axis = 0; axis < 3; axis++)
          result[at + axis] += weights[k] * imageOf(joint, positions, at, axis);
        total += weights[k];
      }
    }
    // Rounded weights miss a sum of 1, and a vertex with none follows the first joint, as in viewers.
    for (let axis = 0; axis < 3; axis++) {
      result[at + axis] = total
        ? result[at + axis] / total
        : imageOf(entry(joints, 0, 'joint'), positions, at, axis);
    }
  }
  return result;
}
