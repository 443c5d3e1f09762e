import { type Affine, compose, fromMatrix, fromSteps, IDENTITY } from '../affine.js';
import { checkLimit } from '../limits.js';
import { invalidFile, type RawMesh, type SideFileReader } from '../reader.js';
import { flattenScene, joinParts, type Part, type Placement, type SceneNode } from '../scene.js';
import { toMillimetres, UNITS } from '../units.js';
import { type Accessors, decodeAccessors } from './accessors.js';
import { Container } from './container.js';
import { partOf } from './primitive.js';
import { entry, type Gltf, type GltfNode, isSurface } from './schema.js';

/** Reads the default scene of a glTF 2.0 or GLB file, as it stands when no animation plays. Its unit is the metre. */
export async function readGltf(bytes: Buffer, sideFile?: SideFileReader): Promise<RawMesh> {
  const container = new Container(bytes, sideFile);
  const scene = new GltfScene(container.gltf, await decodeAccessors(container));
  return toMillimetres(scene.flatten(), UNITS.m);
}

/** Walks the nodes itself, since the library keeps no shear and lets a node have only one parent. */
class GltfScene {
  private readonly parents: Map<number, number> = new Map();
  private readonly parts: Map<string, Part[]> = new Map();
  private readonly joints: Map<number, Affine[]> = new Map();
  private readonly worlds: Map<number, Affine> = new Map();

  constructor(
    private readonly gltf: Gltf,
    private readonly accessors: Accessors,
  ) {
    gltf.nodes.forEach(({ children }, parent) =>
      children.forEach((child) => this.parents.set(child, parent)),
    );
  }

  /** A file without scenes is a library, and all that it holds is taken. */
  flatten(): RawMesh {
    const { scene, scenes, nodes, meshes } = this.gltf;
    if (scenes.length + nodes.length === 0) return joinParts(meshes.flatMap((_, mesh) => this.partsOf(mesh)));
    const roots =
      scenes.length > 0
        ? entry(scenes, scene, 'scene').nodes
        : [...nodes.keys()].filter((id) => !this.parents.has(id));
    return flattenScene(
      roots.map((id) => this.placementOf(id)),
      (id) => this.nodeOf(id),
    );
  }

  private placementOf(id: number): Placement {
    const { matrix, translation, rotation, scale } = entry(this.gltf.nodes, id, 'node');
    return { id, transform: matrix ? fromMatrix(matrix) : fromSteps(translation, rotation, scale) };
  }

  private nodeOf(id: number): SceneNode {
    const node = this.gltf.nodes[id];
    const parts = node.mesh === undefined ? [] : this.partsOf(node.mesh, node.weights, node.skin);
    const copies = this.copiesOf(node);
    return {
      parts: copies ? parts.map((part) => ({ ...part, copies })) : parts,
      children: node.children.map((child) => this.placementOf(child)),
    };
  }

  private partsOf(mesh: number, weights?: number[], skin?: number): Part[] {
    const key = `${mesh} ${skin} ${weights}`;
    if (!this.parts.has(key)) {
      const { primitives, weights: defaults = [] } = entry(this.gltf.meshes, mesh, 'mesh');
      const deformation = {
        weights: weights ?? defaults,
        joints: skin === undefined ? skin : this.jointsOf(skin),
      };
      this.parts.set(
        key,
        primitives.filter(isSurface).map((one) => partOf(one, this.accessors, deformation)),
      );
    }
    return this.parts.get(key)!;
  }

  private copiesOf({ extensions }: GltfNode): Part['copies'] {
    const attributes = extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
    const steps = (['TRANSLATION', 'ROTATION', 'SCALE'] as const).map((name) =>
      name in attributes
        ? this.accessors(attributes[name], name === 'ROTATION' ? 'VEC4' : 'VEC3')
        : undefined,
    );
    const counts = new Set(steps.flatMap((step) => step?.getCount() ?? []));
    if (counts.size > 1)
      throw invalidFile(`the attributes of instances differ in length: ${[...counts].join(', ')}`);
    const [count] = counts;
    if (count === undefined) return undefined;
    return {
      count,
      transform: (copy) => fromSteps(...steps.map((step) => step?.getElement(copy, [] as number[]))),
    };
  }

  private jointsOf(skin: number): Affine[] {
    if (!this.joints.has(skin)) {
      const { joints, inverseBindMatrices: index } = entry(this.gltf.skins, skin, 'skin');
      const inverses = index === undefined ? undefined : this.accessors(index, 'MAT4');
      const inverseOf = (i: number): Affine => (inverses ? fromMatrix(inverses.getElement(i, [])) : IDENTITY);
      this.joints.set(
        skin,
        joints.map((joint, i) => compose(this.worldOf(joint), inverseOf(i))),
      );
    }
    return this.joints.get(skin)!;
  }

  private worldOf(id: number | undefined, depth: number = 1): Affine {
    if (id === undefined) return IDENTITY;
    checkLimit('nesting', depth);
    if (!this.worlds.has(id)) {
      this.worlds.set(
        id,
        compose(this.worldOf(this.parents.get(id), depth + 1), this.placementOf(id).transform),
      );
    }
    return this.worlds.get(id)!;
  }
}
