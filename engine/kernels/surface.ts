import type { Vector3 } from '../mesh.js';
import { allocateFloats, scoped, type Workspace } from './workspace.js';

/** A triangle is three corners of x, y, z and a zero. */
export const TRIANGLE_FLOATS = 12;
const TRIANGLE_BYTES = 4 * TRIANGLE_FLOATS;
/** Triangles taken at a time, where a longer run would waste memory or a float's precision. */
const BATCH = 4096;

export type Matrix3 = [Vector3, Vector3, Vector3];

export interface Moments {
  centroid: Vector3;
  covariance: Matrix3;
}

/** Complex numbers by order, from 1, as real and imaginary parts side by side. */
export interface Harmonics {
  positions: Float64Array;
  normals: Float64Array;
}

/** Loose triangles in a workspace. */
export class Surface {
  /** The bounding box, as of the last `transform`. */
  low: Vector3 = [0, 0, 0];
  high: Vector3 = [0, 0, 0];
  private knownArea?: number;
  private results = new Map<string, unknown>();

  private constructor(
    readonly workspace: Workspace,
    /** For the wrappers in this folder. */
    readonly address: number,
    readonly count: number,
  ) {}

  /** Makes room for `count` triangles, which the caller then writes into `floats()`. */
  static allocate(workspace: Workspace, count: number): Surface {
    return new Surface(workspace, workspace.allocate(count * TRIANGLE_BYTES), count);
  }

  /** The triangles themselves. The view is good until the next call on the workspace. */
  floats(): Float32Array {
    return this.workspace.view(Float32Array, this.address, this.count * TRIANGLE_FLOATS);
  }

  /** Runs `work`, then frees every surface and matrix that it made. */
  scoped<T>(work: () => T): T {
    const kept = this.results.size;
    try {
      return scoped(this.workspace, work);
    } finally {
      if (this.results.size > kept) this.results.clear();
    }
  }

  /** Makes a result once, for as long as the surface stays as it is and the present scope lasts. */
  shared<T>(key: string, make: () => T): T {
    if (!this.results.has(key)) this.results.set(key, make());
    return this.results.get(key) as T;
  }

  get area(): number {
    return (this.knownArea ??= this.workspace.exports.integrateArea(this.address, this.count));
  }

  moments(): Moments {
    return this.scoped(() => {
      const out = this.workspace.allocate(104);
      this.workspace.exports.integrateMoments(this.address, this.count, out);
      const sums = this.workspace.view(Float64Array, out, 13);
      const area = sums[12];
      const [x, y, z] = [sums[0] / area, sums[1] / area, sums[2] / area];
      const [xy, yz, zx] = [sums[8] / area - x * y, sums[9] / area - y * z, sums[10] / area - z * x];
      const covariance: Matrix3 = [
        [sums[4] / area - x * x, xy, zx],
        [xy, sums[5] / area - y * y, yz],
        [zx, yz, sums[6] / area - z * z],
      ];
      return { centroid: [x, y, z], covariance };
    });
  }

  /** The integrals of x|x|, y|y| and z|z|. */
  skew(): Vector3 {
    return this.scoped(() => {
      const out = this.workspace.allocate(16);
      const sums: Vector3 = [0, 0, 0];
      for (const [address, count] of this.batches()) {
        this.workspace.exports.integrateSkew(address, count, out);
        this.workspace.view(Float32Array, out, 3).forEach((value, axis) => (sums[axis] += value));
      }
      return sums;
    });
  }

  /** Replaces each corner by its dot products with the `axes`, taken from `origin`. */
  transform(origin: Vector3, axes: Matrix3): void {
    this.transformTo(this, origin, axes);
  }

  /** The same, as a new surface. */
  transformed(origin: Vector3, axes: Matrix3): Surface {
    return this.transformTo(Surface.allocate(this.workspace, this.count), origin, axes);
  }

  /** A new surface: the part on one side of a coordinate plane, with the faces that lie in the plane. */
  clip(axis: number, side: 1 | -1, tolerance: number): Surface {
    const { workspace } = this;
    const out = workspace.top;
    let written = 0;
    for (const [address, count] of this.batches()) {
      const next = out + written * TRIANGLE_BYTES;
      workspace.top = out;
      workspace.allocate((written + 2 * count) * TRIANGLE_BYTES);
      written += workspace.exports.clip(address, count, axis, side, tolerance, next);
    }
    workspace.top = out;
    return Surface.allocate(workspace, written);
  }

  /** Surface means about an axis, with angles from the next axis; see `assembly/surface/harmonics.ts`. */
  harmonics(axis: number, orders: number): Harmonics {
    return this.scoped(() => {
      const { exports } = this.workspace;
      const { area } = this;
      const reach = exports.reachAround(this.address, this.count, axis);
      const out = this.workspace.allocate(64 * orders);
      const sums = this.workspace.view(Float32Array, out, 16 * orders);
      const positions = new Float64Array(2 * orders);
      const normals = new Float64Array(2 * orders);
      for (const [address, count] of this.batches()) {
        sums.fill(0);
        exports.addHarmonics(address, count, axis, reach, orders, out);
        for (let i = 0; i < sums.length; i++) {
          const [order, part] = [(i >> 4) + 1, 2 * (i >> 4) + ((i >> 2) & 1)];
          if (i & 8) normals[part] += sums[i] / area;
          else positions[part] += (2 * sums[i]) / ((order + 1) * (order + 2) * area);
        }
      }
      return { positions, normals };
    });
  }

  /** The address of a triangle, for the wrappers in this folder. */
  addressOf(triangle: number): number {
    return this.address + triangle * TRIANGLE_BYTES;
  }

  private transformTo(target: Surface, origin: Vector3, axes: Matrix3): Surface {
    return this.scoped(() => {
      const frame = allocateFloats(this.workspace, 24);
      const floats = this.workspace.view(Float32Array, frame, 24);
      floats.set(origin);
      for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) floats[4 + 4 * j + i] = axes[i][j];
      this.workspace.exports.transform(this.address, this.count, frame, target.address, frame + 64);
      target.low = [floats[16], floats[17], floats[18]];
      target.high = [floats[20], floats[21], floats[22]];
      target.knownArea = undefined;
      target.results.clear();
      return target;
    });
  }

  private *batches(): Generator<[address: number, count: number]> {
    for (let i = 0; i < this.count; i += BATCH) yield [this.addressOf(i), Math.min(BATCH, this.count - i)];
  }
}
