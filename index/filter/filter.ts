import { GraphKernel } from '../../engine/kernels/graph.js';
import { bytesOf } from '../../engine/kernels/kernel.js';
import { layoutOf } from '../../engine/layout.js';
import type { Store } from '../store/store.js';
import { Encoder } from './encoder.js';
import type { Manifest, StoredProjection, StoredSummaries } from './manifest.js';
import type { Projection } from './projection.js';
import { Summaries } from './summaries.js';
import { Summariser } from './summariser.js';

/** What a search needs of the shapes that were there when the graph was built. */
export interface Filter {
  /** A row holds for a slot whose stamp is no later than this. */
  readonly generation: number;
  readonly encoder: Encoder;
  readonly graph: GraphKernel;
  readonly summariser: Summariser;
  readonly summaries: Summaries;
}

/** A stored filter. Each part is read when first used, which throws INDEX_DAMAGED if it fails its checksum. */
export class StoredFilter implements Filter {
  readonly generation: number;
  private readonly store: Store;
  private manifest: Manifest;
  private readonly parts: { -readonly [Part in keyof Filter]?: Filter[Part] } & { tail?: Summaries } = {};

  constructor(store: Store, manifest: Manifest) {
    this.store = store;
    this.manifest = manifest;
    this.generation = manifest.summaries.generation;
  }

  /** Takes a newer manifest if it describes the same graph, and tells whether it did. */
  follow(manifest: Manifest): boolean {
    const known = this.manifest;
    if (
      manifest.summaries.generation !== this.generation ||
      manifest.graph.blob.checksum !== known.graph.blob.checksum
    ) {
      return false;
    }
    if (manifest.tail?.generation !== known.tail?.generation) this.parts.tail = undefined;
    this.manifest = manifest;
    return true;
  }

  get tuning(): Manifest['tuning'] {
    return this.manifest.tuning;
  }

  get encoder(): Encoder {
    const { sketch, key, tuning } = this.manifest;
    return (this.parts.encoder ??= Encoder.of(layoutOf(this.store.profile), {
      localWeight: tuning.matching.localWeight,
      sketch: this.readProjection(sketch),
      key: this.readProjection(key),
    }));
  }

  get graph(): GraphKernel {
    if (this.parts.graph) return this.parts.graph;
    const graph = GraphKernel.create(this.manifest.graph.size);
    this.store.blobs.read(this.manifest.graph.blob, graph.arrays.bytes);
    return (this.parts.graph = graph);
  }

  set graph(graph: GraphKernel) {
    this.parts.graph = graph;
  }

  get summariser(): Summariser {
    return (this.parts.summariser ??= new Summariser(layoutOf(this.store.profile), this.manifest.groups));
  }

  get summaries(): Summaries {
    return (this.parts.summaries ??= this.readSummaries(this.manifest.summaries));
  }

  /** The summaries of shapes added after the graph, up to `tailGeneration`. */
  get tail(): Summaries | undefined {
    return (this.parts.tail ??= this.manifest.tail && this.readSummaries(this.manifest.tail));
  }

  get tailGeneration(): number {
    return this.manifest.tail?.generation ?? this.generation;
  }

  private readProjection({ basis: blob, offsets, scale }: StoredProjection): Projection {
    const basis = new Int16Array(blob.bytes / 2);
    this.store.blobs.read(blob, bytesOf(basis));
    return { basis, offsets, scale };
  }

  private readSummaries({ count, blob }: StoredSummaries): Summaries {
    const summaries = new Summaries(count);
    this.store.blobs.read(blob, summaries.bytes);
    return summaries;
  }
}
