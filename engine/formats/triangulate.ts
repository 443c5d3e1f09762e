import earcut from 'earcut';

/**
 * Splits the polygon with the vertices `ring` into triangles, and gives each to `emit`. A fan is right only if
 * none of its triangles faces against the polygon; otherwise the polygon is concave, and has its ears clipped.
 */
export function triangulate(
  positions: Float64Array,
  ring: ArrayLike<number>,
  emit: (a: number, b: number, c: number) => void,
): void {
  const normal = [0, 0, 0];
  for (let i = 2; i < ring.length; i++) {
    cross(positions, ring[0], ring[i - 1], ring[i]);
    for (let axis = 0; axis < 3; axis++) normal[axis] += product[axis];
  }
  let folded = false;
  for (let i = 2; i < ring.length && !folded; i++) {
    cross(positions, ring[0], ring[i - 1], ring[i]);
    folded = product[0] * normal[0] + product[1] * normal[1] + product[2] * normal[2] < 0;
  }
  // Coordinates that are not finite take the fan too, so that no ear hides them from the mesh's checks.
  if (!folded || !Number.isFinite(normal[0] + normal[1] + normal[2])) {
    for (let i = 2; i < ring.length; i++) emit(ring[0], ring[i - 1], ring[i]);
    return;
  }
  const ears = earcut(flatten(positions, ring, normal));
  for (let i = 0; i < ears.length; i += 3) emit(ring[ears[i]], ring[ears[i + 1]], ring[ears[i + 2]]);
}

const product = new Float64Array(3);

/** Sets `product` to (b - a) x (c - a). */
function cross(p: Float64Array, a: number, b: number, c: number): void {
  const ux = p[3 * b] - p[3 * a];
  const uy = p[3 * b + 1] - p[3 * a + 1];
  const uz = p[3 * b + 2] - p[3 * a + 2];
  const vx = p[3 * c] - p[3 * a];
  const vy = p[3 * c + 1] - p[3 * a + 1];
  const vz = p[3 * c + 2] - p[3 * a + 2];
  product[0] = uy * vz - uz * vy;
  product[1] = uz * vx - ux * vz;
  product[2] = ux * vy - uy * vx;
}

/** The polygon as seen along the axis nearest to its normal, with its first corner at the origin. */
function flatten(positions: Float64Array, ring: ArrayLike<number>, normal: number[]): number[] {
  const lengths = normal.map(Math.abs);
  const dropped = lengths.indexOf(Math.max(...lengths));
  const axes = [(dropped + 1) % 3, (dropped + 2) % 3];
  const flat: number[] = [];
  for (let i = 0; i < ring.length; i++) {
    for (const axis of axes) flat.push(positions[3 * ring[i] + axis] - positions[3 * ring[0] + axis]);
  }
  return flat;
}
