// A bounding volume hierarchy over triangles, for the nearest point of a surface.
import type { Mesh, Vector3 } from '../../mesh.js';

const LEAF_TRIANGLES = 4;
/** Below this depth nodes split by count, so that no input can make the tree much deeper. */
const SPATIAL_DEPTH = 48;
/** A triangle whose corner has a smaller squared sine is treated as its three edges. */
const FLAT = 1e-20;

export class TriangleTree {
  /** The triangle that the last search ended on. The next starts there, which suits nearby points. */
  triangle: number = 0;
  /** Nine coordinates a triangle, in the order of the leaves, which keeps neighbours together. */
  readonly corners: Float64Array;

  /** For each node, the low and the high corner of its box. */
  private readonly boxes: Float64Array;
  /** For each node, its first triangle and their count, or its second child and 0. The first child is next. */
  private readonly links: Uint32Array;
  private readonly stack: Uint32Array = new Uint32Array(2 * SPATIAL_DEPTH);
  /** What the last `squaredTo` found: the point less its nearest point on the triangle. */
  private readonly gap: Float64Array = new Float64Array(3);

  constructor({ positions, indices }: Mesh) {
    const count = indices.length / 3;
    const centres = new Float32Array(3 * count);
    const order = new Uint32Array(count);
    for (let t = 0; t < count; t++) {
      order[t] = t;
      const [a, b, c] = [3 * indices[3 * t], 3 * indices[3 * t + 1], 3 * indices[3 * t + 2]];
      for (let k = 0; k < 3; k++) centres[3 * t + k] = positions[a + k] + positions[b + k] + positions[c + k];
    }
    this.links = divide(order, centres);
    const corners = (this.corners = new Float64Array(9 * count));
    for (let i = 0; i < 3 * count; i++) {
      const from = 3 * indices[3 * order[(i / 3) | 0] + (i % 3)];
      for (let k = 0; k < 3; k++) corners[3 * i + k] = positions[from + k];
    }
    this.boxes = boxesOf(this.links, corners);
  }

  /** The distance to the surface. The search may stop at any triangle that lies within `enough`. */
  distance([x, y, z]: Vector3, enough: number = 0): number {
    const { links, stack } = this;
    let best = this.squaredTo(this.triangle, x, y, z);
    stack[0] = 0;
    for (let top = 1; top > 0 && best > enough * enough;) {
      let node = stack[--top];
      let reach = this.squaredToBox(node, x, y, z);
      while (reach < best && links[2 * node + 1] === 0) {
        const second = links[2 * node];
        const toFirst = this.squaredToBox(node + 1, x, y, z);
        const toSecond = this.squaredToBox(second, x, y, z);
        const firstIsNearer = toFirst <= toSecond;
        if ((firstIsNearer ? toSecond : toFirst) < best) stack[top++] = firstIsNearer ? second : node + 1;
        node = firstIsNearer ? node + 1 : second;
        reach = firstIsNearer ? toFirst : toSecond;
      }
      if (reach >= best) continue;
      for (let t = links[2 * node], end = t + links[2 * node + 1]; t < end; t++) {
        const squared = this.squaredTo(t, x, y, z);
        if (squared >= best) continue;
        best = squared;
        this.triangle = t;
      }
    }
    return Math.sqrt(best);
  }

  /** The point less its nearest point on one triangle. */
  offsetFrom(triangle: number, [x, y, z]: Vector3): Vector3 {
    this.squaredTo(triangle, x, y, z);
    return [this.gap[0], this.gap[1], this.gap[2]];
  }

  cornersOf(triangle: number): Vector3[] {
    const { corners } = this;
    return [0, 3, 6]
      .map((k) => 9 * triangle + k)
      .map((at) => [corners[at], corners[at + 1], corners[at + 2]]);
  }

  private squaredToBox(node: number, x: number, y: number, z: number): number {
    const { boxes } = this;
    const at = 6 * node;
    const dx = x < boxes[at] ? boxes[at] - x : x > boxes[at + 3] ? x - boxes[at + 3] : 0;
    const dy = y < boxes[at + 1] ? boxes[at + 1] - y : y > boxes[at + 4] ? y - boxes[at + 4] : 0;
    const dz = z < boxes[at + 2] ? boxes[at + 2] - z : z > boxes[at + 5] ? z - boxes[at + 5] : 0;
    return dx * dx + dy * dy + dz * dz;
  }

  private squaredTo(triangle: number, x: number, y: number, z: number): number {
    const { corners: c, gap } = this;
    const at = 9 * triangle;
    const ux = c[at + 3] - c[at], uy = c[at + 4] - c[at + 1], uz = c[at + 5] - c[at + 2]; // prettier-ignore
    const vx = c[at + 6] - c[at], vy = c[at + 7] - c[at + 1], vz = c[at + 8] - c[at + 2]; // prettier-ignore
    const wx = x - c[at], wy = y - c[at + 1], wz = z - c[at + 2]; // prettier-ignore
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx; // prettier-ignore
    const nn = nx * nx + ny * ny + nz * nz;
    const flat = nn <= FLAT * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz);
    // The projection on the plane is (s u + t v) / nn.
    const s = (wy * vz - wz * vy) * nx + (wz * vx - wx * vz) * ny + (wx * vy - wy * vx) * nz;
    const t = (uy * wz - uz * wy) * nx + (uz * wx - ux * wz) * ny + (ux * wy - uy * wx) * nz;
    if (!flat && s >= 0 && t >= 0 && s + t <= nn) {
      const height = (wx * nx + wy * ny + wz * nz) / nn;
      gap[0] = height * nx;
      gap[1] = height * ny;
      gap[2] = height * nz;
      return height * height * nn;
    }
    let best = Infinity;
    for (let edge = 0; edge < 3; edge++) {
      if (!flat && (edge === 0 ? t >= 0 : edge === 1 ? s + t <= nn : s >= 0)) continue;
      const from = at + 3 * edge;
      const to = edge === 2 ? at : from + 3;
      const ex = c[to] - c[from], ey = c[to + 1] - c[from + 1], ez = c[to + 2] - c[from + 2]; // prettier-ignore
      const px = x - c[from], py = y - c[from + 1], pz = z - c[from + 2]; // prettier-ignore
      const along = px * ex + py * ey + pz * ez;
      const ee = ex * ex + ey * ey + ez * ez;
      const share = along <= 0 ? 0 : along >= ee ? 1 : along / ee;
      const dx = px - share * ex, dy = py - share * ey, dz = pz - share * ez; // prettier-ignore
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared >= best) continue;
      best = squared;
      gap[0] = dx;
      gap[1] = dy;
      gap[2] = dz;
    }
    return best;
  }
}

/** Halves the triangles' box along its longest side, again and again. Sorts `order`, and gives the links. */
function divide(order: Uint32Array, centres: Float32Array): Uint32Array {
  const links = new Uint32Array(4 * order.length);
  let nodes = 0;
  const visit = (start: number, end: number, depth: number): void => {
    const node = nodes++;
    if (end - start <= LEAF_TRIANGLES) {
      links[2 * node] = start;
      links[2 * node + 1] = end - start;
      return;
    }
    let middle = depth < SPATIAL_DEPTH ? partition(order, centres, start, end) : start;
    if (middle === start || middle === end) middle = (start + end) >>> 1;
    visit(start, middle, depth + 1);
    links[2 * node] = nodes;
    visit(middle, end, depth + 1);
  };
  visit(0, order.length, 0);
  return links.slice(0, 2 * nodes);
}

function partition(order: Uint32Array, centres: Float32Array, start: number, end: number): number {
  // A few of the centres show well enough which side is longest.
  const step = 1 + ((end - start) >>> 4);
  let axis = 0;
  let longest = -1;
  let cut = 0;
  for (let k = 0; k < 3; k++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = start; i < end; i += step) {
      const value = centres[3 * order[i] + k];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (high - low <= longest) continue;
    axis = k;
    longest = high - low;
    cut = (low + high) / 2;
  }
  let middle = start;
  for (let i = start; i < end; i++) {
    const triangle = order[i];
    if (centres[3 * triangle + axis] >= cut) continue;
    order[i] = order[middle];
    order[middle++] = triangle;
  }
  return middle;
}

function boxesOf(links: Uint32Array, corners: Float64Array): Float64Array {
  const boxes = new Float64Array(3 * links.length);
  for (let node = links.length / 2 - 1; node >= 0; node--) {
    const link = links[2 * node];
    const count = links[2 * node + 1];
    for (let k = 0; k < 3; k++) {
      let low = count > 0 ? Infinity : Math.min(boxes[6 * node + 6 + k], boxes[6 * link + k]);
      let high = count > 0 ? -Infinity : Math.max(boxes[6 * node + 9 + k], boxes[6 * link + 3 + k]);
      for (let at = 9 * link + k; at < 9 * (link + count); at += 3) {
        if (corners[at] < low) low = corners[at];
        if (corners[at] > high) high = corners[at];
      }
      boxes[6 * node + k] = low;
      boxes[6 * node + 3 + k] = high;
    }
  }
  return boxes;
}
