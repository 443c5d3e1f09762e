import { Accessor, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { checkLimit } from '../limits.js';
import { invalidFile } from '../reader.js';
import type { Container } from './container.js';
import { entry, type GltfAccessor, type GltfPrimitive } from './schema.js';

export const DRACO = 'KHR_draco_mesh_compression';

const elementBytes = ({ type, componentType }: Pick<GltfAccessor, 'type' | 'componentType'>): number =>
  Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);

/** A document of chosen accessors, in which each buffer view is unpacked and has a buffer to itself. */
export class Subset {
  /** The number in this document of each accessor, by its number in the file. */
  readonly accessorNumbers: Map<number, number> = new Map();
  unpacked: number = 0;
  private readonly viewNumbers: Map<number, number> = new Map();
  private readonly accessors: GLTF.IAccessor[] = [];
  private readonly views: { bytes: Uint8Array; byteStride?: number }[] = [];
  private readonly primitives: GLTF.IMeshPrimitive[] = [];

  constructor(private readonly container: Container) {}

  async addAccessor(index: number): Promise<void> {
    const accessor = structuredClone(entry(this.container.gltf.accessors, index, 'accessor'));
    const { count, sparse } = accessor;
    const size = elementBytes(accessor);
    await this.relink(index, accessor, count, size);
    if (sparse) {
      await this.relink(
        index,
        sparse.indices,
        sparse.count,
        Accessor.getComponentSize(sparse.indices.componentType),
      );
      await this.relink(index, sparse.values, sparse.count, size);
    }
    this.reserve((count + (sparse?.count ?? 0)) * size);
    this.accessorNumbers.set(index, this.accessors.push(accessor) - 1);
  }

  /** Its accessors must have been added. */
  async addDraco({ attributes, indices, extensions }: GltfPrimitive): Promise<void> {
    const draco = extensions![DRACO]!;
    const names = Object.keys(draco.attributes).filter((name) => this.accessorNumbers.has(attributes[name]));
    const table = (valueOf: (name: string) => number): Record<string, number> =>
      Object.fromEntries(names.map((name) => [name, valueOf(name)]));
    this.primitives.push({
      attributes: table((name) => this.accessorNumbers.get(attributes[name])!),
      indices: this.accessorNumbers.get(indices!),
      extensions: {
        [DRACO]: {
          bufferView: await this.addView(draco.bufferView),
          attributes: table((name) => draco.attributes[name]),
        },
      },
    });
  }

  document(): JSONDocument {
    const { views, accessors, primitives } = this;
    return {
      json: {
        asset: { version: '2.0' },
        extensionsUsed: [DRACO],
        accessors,
        meshes: [{ primitives }],
        buffers: views.map(({ bytes }, i) => ({ uri: `${i}.bin`, byteLength: bytes.length })),
        bufferViews: views.map(({ bytes, byteStride }, buffer) => ({
          buffer,
          byteLength: bytes.length,
          byteStride,
        })),
      },
      resources: Object.fromEntries(
        views.map(({ bytes }, i) => [`${i}.bin`, bytes as Uint8Array<ArrayBuffer>]),
      ),
    };
  }

  /** Points `source` at its view in this document, and checks that the view holds all its elements. */
  private async relink(
    accessor: number,
    source: { bufferView?: number; byteOffset: number },
    count: number,
    size: number,
  ): Promise<void> {
    if (source.bufferView === undefined) return;
    source.bufferView = await this.addView(source.bufferView);
    const { bytes, byteStride = size } = this.views[source.bufferView];
    if (byteStride < size || source.byteOffset + (count - 1) * byteStride + size > bytes.length) {
      throw invalidFile(
        `accessor ${accessor} claims ${count} elements, more than its ${bytes.length} bytes hold`,
      );
    }
  }

  private async addView(index: number): Promise<number> {
    const known = this.viewNumbers.get(index);
    if (known !== undefined) return known;
    const view = entry(this.container.gltf.bufferViews, index, 'buffer view');
    const packed = view.extensions?.EXT_meshopt_compression ?? view.extensions?.KHR_meshopt_compression;
    let bytes = await this.container.read(packed ?? view);
    if (packed) {
      const { count, byteStride, mode, filter } = packed;
      this.reserve(count * byteStride);
      const { MeshoptDecoder } = await import('meshoptimizer/decoder');
      await MeshoptDecoder.ready;
      const source = bytes;
      bytes = new Uint8Array(count * byteStride);
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
    }
    this.viewNumbers.set(index, this.views.length);
    // A stride of 0 is how glTF 1 wrote "none", and converters keep it.
    return this.views.push({ bytes, byteStride: view.byteStride || undefined }) - 1;
  }

  private reserve(bytes: number): void {
    checkLimit('unpackedBytes', (this.unpacked += bytes));
  }
}
