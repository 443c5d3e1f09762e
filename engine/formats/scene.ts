import { type Affine, compose, IDENTITY, imageOf } from './affine.js';
import { checkLimit } from './limits.js';
import { invalidFile, type RawMesh } from './reader.js';

/** A mesh in a scene. Its size is known before it is loaded. */
export interface Part {
  vertices: number;
  triangles: number;
  load(): RawMesh;
  /** Set when the part stands several times in its node, each with a transform of its own. */
  copies?: { count: number; transform(copy: number): Affine };
  /** Set when the positions are final, whatever the node's transform. */
  isPlaced?: boolean;
}

export interface Placement<Id = number> {
  id: Id;
  transform: Affine;
}

export interface SceneNode<Id = number> {
  parts: Part[];
  children: Placement<Id>[];
}

const TOTALS = ['instances', 'triangles', 'vertices'] as const;

interface MeasuredNode extends Record<(typeof TOTALS)[number], number> {
  parts: Part[];
  children: { node: MeasuredNode; transform: Affine }[];
  nesting: number;
}

/** Checks a scene against the limits. Each node is visited once, however often it is placed. */
export function measureScene<Id>(roots: Placement<Id>[], nodeOf: (id: Id) => SceneNode<Id>): MeasuredNode {
  const measured = new Map<Id, MeasuredNode>();
  const open = new Set<Id>();

  function visit(id: Id): MeasuredNode {
    let node = measured.get(id);
    if (node) return node;
    if (open.has(id)) throw invalidFile(`object ${id} contains itself`);
    checkLimit('nesting', open.add(id).size);
    node = measure(nodeOf(id));
    open.delete(id);
    measured.set(id, node);
    return node;
  }

  function measure({ parts, children }: SceneNode<Id>): MeasuredNode {
    const node: MeasuredNode = { parts, children: [], instances: 0, triangles: 0, vertices: 0, nesting: 0 };
    for (const { copies, triangles, vertices } of parts) {
      const count = copies?.count ?? 1;
      node.instances += count;
      node.triangles += count * triangles;
      node.vertices += count * vertices;
    }
    for (const { id, transform } of children) {
      const child = visit(id);
      node.children.push({ node: child, transform });
      node.instances++;
      for (const total of TOTALS) node[total] += child[total];
      node.nesting = Math.max(node.nesting, child.nesting + 1);
      checkLimit('instances', node.instances);
    }
    for (const limit of [...TOTALS, 'nesting'] as const) checkLimit(limit, node[limit]);
    return node;
  }

  return measure({ parts: [], children: roots });
}

/** Joins every placed part into one mesh. */
export function flattenScene(roots: Placement[], nodeOf: (id: number) => SceneNode): RawMesh {
  const scene = measureScene(roots, nodeOf);
  if (scene.triangles === 0) throw invalidFile('the scene has no triangles or other faces');
  const positions = new Float64Array(3 * scene.vertices);
  const indices = new Uint32Array(3 * scene.triangles);
  const loaded = new Map<Part['load'], RawMesh>();
  let vertex = 0;
  let corner = 0;

  function append(part: Part, transform: Affine): void {
    const mesh = loaded.get(part.load) ?? part.load();
    loaded.set(part.load, mesh);
    for (let i = 0; i < mesh.indices.length; i++) {
      indices[corner++] = vertex + checkVertex(mesh.indices[i], part.vertices);
    }
    for (let at = 0; at < mesh.positions.length; at += 3, vertex++) {
      for (let axis = 0; axis < 3; axis++)
        positions[3 * vertex + axis] = imageOf(transform, mesh.positions, at, axis);
    }
  }

  function place({ parts, children }: MeasuredNode, world: Affine): void {
    for (const part of parts) {
      const { copies } = part;
      const transform = part.isPlaced ? IDENTITY : world;
      if (!copies) append(part, transform);
      else for (let i = 0; i < copies.count; i++) append(part, compose(transform, copies.transform(i)));
    }
    for (const { node, transform } of children) place(node, compose(world, transform));
  }

  place(scene, IDENTITY);
  return { positions, indices };
}

/** Once parts are joined, a number out of range would pass for a vertex of the next part. */
export function checkVertex(vertex: number, vertices: number): number {
  if (vertex < vertices) return vertex;
  throw invalidFile(`a face uses vertex ${vertex}, which is out of range: its mesh has ${vertices} vertices`);
}

/** Joins parts that are already in place. */
export function joinParts(parts: Part[]): RawMesh {
  return flattenScene([{ id: 0, transform: IDENTITY }], () => ({ parts, children: [] }));
}
