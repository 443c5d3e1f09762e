import { checkLimit, LIMITS } from './limits.js';
import { invalidFile, type RawMesh } from './reader.js';
import { triangulate } from './triangulate.js';

function enlarged<T extends Float64Array | Uint32Array>(array: T, most: number): T {
  const length = Math.min(most, Math.max(2 * array.length, 3072));
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** Gathers vertices and faces, in either order. Polygons are split at the end, when all vertices are known. */
export class MeshBuilder {
  vertices: number = 0;
  private positions: Float64Array;
  private indices: Uint32Array;
  private indexCount: number = 0;
  /** Each polygon as its number of corners, then the corners. The open face stands after `polygonsEnd`. */
  private polygons: Uint32Array = new Uint32Array(16);
  private polygonsEnd: number = 0;
  private corners: number = 0;
  private polygonTriangles: number = 0;
  private highest: number = -1;

  /** The counts reserve room. The caller has checked that the file can hold as many. */
  constructor(vertices: number = 0, faces: number = 0) {
    checkLimit('vertices', vertices);
    checkLimit('triangles', faces);
    this.positions = new Float64Array(3 * vertices);
    this.indices = new Uint32Array(3 * faces);
  }

  addVertex(x: number, y: number, z: number): void {
    const at = 3 * this.vertices++;
    if (at === this.positions.length) {
      checkLimit('vertices', this.vertices);
      this.positions = enlarged(this.positions, 3 * LIMITS.vertices);
    }
    this.positions[at] = x;
    this.positions[at + 1] = y;
    this.positions[at + 2] = z;
  }

  /** Adds a vertex, counted from 0, to the open face. */
  addCorner(vertex: number): void {
    const at = this.polygonsEnd + ++this.corners;
    if (at >= this.polygons.length) {
      checkLimit('polygonCorners', this.corners);
      this.polygons = enlarged(this.polygons, Infinity);
    }
    this.polygons[at] = vertex;
    if (vertex > this.highest) this.highest = vertex;
  }

  /** Closes the open face, and gives its number of corners. A point or a line adds no surface. */
  endFace(): number {
    const { corners, polygons, polygonsEnd: at } = this;
    this.corners = 0;
    if (corners === 3) this.addTriangle(polygons[at + 1], polygons[at + 2], polygons[at + 3]);
    else if (corners > 3) {
      this.polygonTriangles += corners - 2;
      checkLimit('polygonCorners', corners);
      checkLimit('triangles', this.polygonTriangles);
      polygons[at] = corners;
      this.polygonsEnd += corners + 1;
    }
    return corners;
  }

  /** `base` is the number that the format gives its first vertex. */
  finish(base: number = 0): RawMesh {
    if (this.highest >= this.vertices) {
      throw invalidFile(
        `a face uses vertex ${this.highest + base}, which is out of range: the file has ${this.vertices} vertices, numbered from ${base}`,
      );
    }
    if (this.indexCount + this.polygonsEnd === 0) {
      const content = this.vertices > 0 ? `only ${this.vertices} points` : 'no vertices';
      throw invalidFile(`the file has no triangles or other faces, and ${content}`);
    }
    checkLimit('triangles', this.indexCount / 3 + this.polygonTriangles);
    const { polygons } = this;
    const emit = this.addTriangle.bind(this);
    for (let at = 0; at < this.polygonsEnd; at += polygons[at] + 1) {
      triangulate(this.positions, polygons.subarray(at + 1, at + 1 + polygons[at]), emit);
    }
    return {
      positions: trimmed(this.positions, 3 * this.vertices),
      indices: trimmed(this.indices, this.indexCount),
    };
  }

  addTriangle(a: number, b: number, c: number): void {
    if (a > this.highest) this.highest = a;
    if (b > this.highest) this.highest = b;
    if (c > this.highest) this.highest = c;
    const at = this.indexCount;
    if (at === this.indices.length) {
      checkLimit('triangles', at / 3 + 1);
      this.indices = enlarged(this.indices, 3 * LIMITS.triangles);
    }
    this.indices[at] = a;
    this.indices[at + 1] = b;
    this.indices[at + 2] = c;
    this.indexCount = at + 3;
  }
}

function trimmed<T extends Float64Array | Uint32Array>(array: T, length: number): T {
  return length === array.length ? array : (array.slice(0, length) as T);
}
