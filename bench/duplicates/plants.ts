// The copies that the benchmark plants, and what it knows of them without aligning anything.
import { createRequire } from 'node:module';
import { MeshoptSimplifier } from 'meshoptimizer';
import { readModelFile } from '../../engine/formats/files.js';
import { joinParts } from '../../engine/formats/scene.js';
import { surfaceDeviation } from '../../engine/geometry/alignment/deviation.js';
import { PreparedMesh } from '../../engine/geometry/alignment/prepared-mesh.js';
import {
  applyToAll,
  between,
  minus,
  norm,
  plus,
  pointAt,
  rotationAbout,
  unit,
} from '../../engine/geometry/alignment/transform.js';
import { TriangleTree } from '../../engine/geometry/alignment/triangle-tree.js';
import { cross, scaled } from '../../engine/geometry/vectors.js';
import { createMesh, surfaceArea, type Mesh, type Vector3 } from '../../engine/mesh.js';
import { sample, type Random } from '../../engine/random.js';

export interface Plant {
  name: string;
  /** Whether the copy is the same part. */
  same: boolean;
  /** The copy's file is binary STL, or else OBJ with six decimals. */
  obj?: boolean;
  /** Gives nothing for a model that this kind of copy does not suit. */
  make(mesh: Mesh, random: Random, path: string): Mesh | undefined | Promise<Mesh | undefined>;
}

/** The simplifier's aim, as a share of the longest side. It is a mean, and some points move much farther. */
const SIMPLIFYING_ERROR = 0.0002;
/** How far a new tessellation moves a surface at most, as a share of the diagonal. */
const MOST_MOVED = 0.0017;

const trianglesOf = ({ positions, indices }: Mesh): Vector3[][] =>
  Array.from({ length: indices.length / 3 }, (_, t) =>
    [0, 1, 2].map((k) => pointAt(positions, indices[3 * t + k])),
  );

const stretch = (mesh: Mesh, factors: number[]): Mesh => ({
  ...mesh,
  positions: mesh.positions.map((value, i) => value * factors[i % 3]),
});

/** Turned at random, and shifted by about its own size. */
function move(mesh: Mesh, random: Random): Mesh {
  const direction = (): Vector3 => unit([random() - 0.5, random() - 0.5, random() - 0.5]);
  const rotation = rotationAbout(scaled(direction(), Math.PI * random()));
  const shift = scaled(direction(), Math.sqrt(surfaceArea(mesh)));
  return { ...mesh, positions: applyToAll({ rotation, scale: 1, shift }, mesh.positions) };
}

/** The same surface: each triangle cut in two at a random point of an edge, and all in a new order. */
function split(mesh: Mesh, random: Random): Mesh {
  const halves = trianglesOf(mesh).flatMap((corners) => {
    const [a, b, c] = sample(corners, 3, random);
    const cut = between(a, b, 0.1 + 0.8 * random());
    return [
      [a, cut, c],
      [cut, b, c],
    ];
  });
  return createMesh({ positions: sample(halves, Infinity, random).flat(2) });
}

/** A slightly other surface, with fewer triangles. Nothing, if the simplifier changed the shape itself. */
async function simplify(source: Mesh): Promise<Mesh | undefined> {
  await MeshoptSimplifier.ready;
  const { mesh, tree, diagonal } = new PreparedMesh(source);
  const points = Float32Array.from(mesh.positions);
  const welded = MeshoptSimplifier.generatePositionRemap(points, 3);
  const corners = mesh.indices.map((vertex) => welded[vertex]);
  const [indices] = MeshoptSimplifier.simplify(corners, points, 3, 0, SIMPLIFYING_ERROR, [
    'LockBorder',
    'Sparse',
  ]);
  if (indices.length === 0 || indices.length === corners.length) return undefined;

  const simpler = { ...mesh, indices };
  const other = new TriangleTree(simpler);
  const limit = MOST_MOVED * diagonal;
  const staysNear = (from: TriangleTree, to: TriangleTree): boolean =>
    surfaceDeviation(from.corners, to, { floor: limit, limit, known: 0 }).distance <= limit;
  return staysNear(tree, other) && staysNear(other, tree) ? simpler : undefined;
}

interface Solid {
  attributes: { position: { array: number[] } };
  index: { array: number[] };
}

let openCascade:
  Promise<{ ReadStepFile(bytes: Uint8Array, options: object): { meshes: Solid[] } }> | undefined;

/** A STEP file's own surfaces, tessellated about twice as finely as when it is indexed. */
async function tessellateFinely(path: string): Promise<Mesh | undefined> {
  if (!/\.ste?p$/i.test(path)) return undefined;
  const library = await (openCascade ??= createRequire(import.meta.url)('occt-import-js')({ print() {} }))!;
  const options = {
    linearDeflectionType: 'bounding_box_ratio',
    linearDeflection: 0.0003,
    angularDeflection: 0.25,
  };
  const parts = library
    .ReadStepFile(await readModelFile(path), options)
    .meshes.map(({ attributes, index }: Solid) => ({
      vertices: attributes.position.array.length / 3,
      triangles: index.array.length / 3,
      load: () => ({
        positions: Float64Array.from(attributes.position.array),
        indices: Uint32Array.from(index.array),
      }),
    }));
  return createMesh(joinParts(parts));
}

/**
 * Whether the mean of xyz along well-separated principal axes is clearly not zero. No rotation changes that
 * mean and a reflection negates it, so such a model is handed. Other models may be handed too.
 */
function isClearlyHanded(source: Mesh): boolean {
  const { mesh, spreads } = new PreparedMesh(source);
  if (spreads[1] > 0.95 * spreads[0] || spreads[2] > 0.95 * spreads[1] || spreads[2] < 0.02 * spreads[0])
    return false;
  const sum = (points: Vector3[]): number => points.reduce((total, [x, y, z]) => total + x * y * z, 0);
  let integral = 0;
  for (const [a, b, c] of trianglesOf(mesh)) {
    const middles = [between(a, b, 0.5), between(b, c, 0.5), between(c, a, 0.5)];
    // This rule is exact for cubics.
    const mean = (3 * sum([a, b, c]) + 8 * sum(middles) + sum([plus(a, plus(b, c))])) / 60;
    integral += (mean * norm(cross(minus(b, a), minus(c, a)))) / 2;
  }
  return Math.abs(integral / surfaceArea(mesh)) > 0.02 * spreads[0] * spreads[1] * spreads[2];
}

/** Along a principal axis, though not across a flat sheet, which that would leave as it is. */
function stretchByFivePercent(source: Mesh, random: Random): Mesh {
  const { mesh, spreads } = new PreparedMesh(source);
  const axis = Math.floor(random() * spreads.filter((spread) => spread > 0.001 * spreads[0]).length);
  return stretch(mesh, [1, 1, 1].with(axis, 1.05));
}

const thenMove =
  (make: Plant['make']): Plant['make'] =>
  async (mesh, random, path) => {
    const made = await make(mesh, random, path);
    return made && move(made, random);
  };

export const PLANTS: Plant[] = [
  { name: 'rotated', same: true, make: move },
  { name: 'converted', same: true, obj: true, make: (mesh) => mesh },
  { name: 'split', same: true, make: thenMove(split) },
  { name: 'simplified', same: true, make: thenMove(simplify) },
  { name: 'tessellated', same: true, make: thenMove((_mesh, _random, path) => tessellateFinely(path)) },
  { name: 'stretched', same: false, make: thenMove(stretchByFivePercent) },
  {
    name: 'rescaled',
    same: false,
    make: thenMove((mesh, random) => stretch(mesh, Array(3).fill(1.01 + random() ** 3))),
  },
  {
    name: 'mirrored',
    same: false,
    make: thenMove((mesh) => (isClearlyHanded(mesh) ? stretch(mesh, [-1, 1, 1]) : undefined)),
  },
];
