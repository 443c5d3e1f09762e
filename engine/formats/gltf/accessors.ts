import { type Accessor, Logger, WebIO } from '@gltf-transform/core';
import { reusing, SILENT } from '../library.js';
import { invalidFile } from '../reader.js';
import type { Container } from './container.js';
import { type Gltf, type GltfAccessor, type GltfPrimitive, isSurface, TRIANGLES } from './schema.js';
import { DRACO, Subset } from './subset.js';

/** Gives a decoded accessor, which must be of the given type. */
export type Accessors = (index: number, type: GltfAccessor['type']) => Accessor;

const SHAPES_VERTICES = /^(POSITION|JOINTS_\d+|WEIGHTS_\d+)$/;

const withDraco = reusing(async () => (await import('draco3dgltf')).default.createDecoderModule(SILENT));

/**
 * Decodes the accessors that decide the shape. The library checks no range, so it is given a document of
 * those accessors alone, each already checked, with all their bytes in hand.
 */
export async function decodeAccessors(container: Container): Promise<Accessors> {
  const primitives = dracoPrimitives(container.gltf);
  const used = usedAccessors(container.gltf);
  const subset = new Subset(container);
  for (const index of used) await subset.addAccessor(index);
  for (const primitive of primitives) await subset.addDraco(primitive);

  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const document = await (primitives.length === 0
    ? io.readJSON(subset.document())
    : withDraco(subset.unpacked, async (decoder) => {
        const { KHRDracoMeshCompression } = await import('@gltf-transform/extensions');
        io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': decoder });
        return io.readJSON(subset.document());
      }));
  const decoded = document.getRoot().listAccessors();
  return (index, type) => {
    const accessor = decoded[subset.accessorNumbers.get(index)!];
    if (accessor.getType() === type) return accessor;
    throw invalidFile(`accessor ${index} has the type ${accessor.getType()}; expected ${type}`);
  };
}

function usedAccessors({ meshes, nodes, skins }: Gltf): Set<number> {
  const vertexData = meshes
    .flatMap((mesh) => mesh.primitives.filter(isSurface))
    .flatMap(({ attributes, indices, targets }) => [
      indices,
      ...Object.keys(attributes).flatMap((name) => (SHAPES_VERTICES.test(name) ? attributes[name] : [])),
      ...targets.map((target) => target.POSITION),
    ]);
  const copies = nodes.flatMap((node) =>
    Object.values(node.extensions?.EXT_mesh_gpu_instancing?.attributes ?? {}),
  );
  const all = [...vertexData, ...copies, ...skins.map((skin) => skin.inverseBindMatrices)];
  return new Set(all.filter((index) => index !== undefined));
}

function dracoPrimitives({ meshes, accessors }: Gltf): GltfPrimitive[] {
  const primitives = meshes.flatMap((mesh) =>
    mesh.primitives.filter((one) => isSurface(one) && one.extensions?.[DRACO]),
  );
  // Draco data always has faces, but the library decodes them only into an accessor.
  for (const primitive of primitives) {
    primitive.indices ??=
      accessors.push({ type: 'SCALAR', componentType: 5125, count: 0, byteOffset: 0 }) - 1;
    primitive.mode = TRIANGLES;
  }
  return primitives;
}
