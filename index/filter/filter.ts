import { GraphKernel } from '../../engine/kernels/graph.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { layoutOf } from '../../engine/layout.js';
import type { Store } from '../store/store.js';
import { Encoder } from './encoder.js';
import type { Manifest, StoredProjection, StoredRows } from './manifest.js';
import type { Projection } from './projection.js';
import { Summariser } from './summariser.js';

/** The codes of some shapes, one row each. */
export interface Rows {
  kernel: GraphKernel;
  /** A row holds for a slot whose stamp is no later than this. */
  generation: number;
}

/** What a search needs of the shapes that were there when the graph was built. */
export interface Filter {
  readonly encoder: Encoder;
  readonly summariser: Summariser;
  readonly graph: Rows;
}

export function sameRows(a: StoredRows | undefined, b: StoredRows | undefined): boolean {
  return a?.generation === b?.generation && a?.blob.checksum === b?.blob.checksum;
}

/** A stored filter. Each part is read when first used, which throws INDEX_DAMAGED if it fails its checksum. */
export class StoredFilter implements Filter {
  manifest: Manifest;
  private readonly store: Store;
  private readonly parts: { encoder?: Encoder; summariser?: Summariser; graph?: Rows; tail?: Rows } = {};

  constructor(store: Store, manifest: Manifest) {
    this.store = store;
    this.manifest = manifest;
  }

  /** Takes a newer manifest if it describes the same graph, and tells whether it did. */
  follow(manifest: Manifest): boolean {
    if (!sameRows(manifest.graph, this.manifest.graph)) return false;
    if (!sameRows(manifest.tail, this.manifest.tail)) this.parts.tail = undefined;
    this.manifest = manifest;
    return true;
  }

  get encoder(): Encoder {
    const { sketch, key, tuning } = this.manifest;
    return (this.parts.encoder ??= Encoder.of(layoutOf(this.store.profile), {
      localWeight: tuning.matching.localWeight,
      sketch: this.readProjection(sketch),
      key: this.readProjection(key),
    }));
  }

  get summariser(): Summariser {
    return (this.parts.summariser ??= new Summariser(layoutOf(this.store.profile), this.manifest.groupings));
  }

  get graph(): Rows {
    return (this.parts.graph ??= this.readRows(this.manifest.graph));
  }

  set graph(graph: Rows) {
    this.parts.graph = graph;
  }

  /** The summaries of shapes added after the graph. */
  get tail(): Rows | undefined {
    return (this.parts.tail ??= this.manifest.tail && this.readRows(this.manifest.tail));
  }

  private readProjection({ basis: blob, offsets, scales }: StoredProjection): Projection {
    const basis = new Int16Array(blob.bytes / 2);
    this.store.blobs.read(blob, bytesOf(basis));
    return { basis, offsets, scales };
  }

  private readRows({ generation, size, blob }: StoredRows): Rows {
    const kernel = GraphKernel.create(size);
    this.store.blobs.read(blob, kernel.arrays.bytes);
    return { kernel, generation };
  }
}
