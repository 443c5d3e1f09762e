// Just enough modelling for the demo. Each solid is closed and wound outwards, as a slicer expects.
import earcut from 'earcut';
import { cross, dot, mix, normalised } from '../../engine/geometry/vectors.js';
import type { Vector3 } from '../../engine/mesh.js';

export type Point2 = [number, number];
export type Solid = [Vector3, Vector3, Vector3][];

export const TURN = 2 * Math.PI;

export function times<T>(count: number, make: (i: number) => T): T[] {
  return Array.from({ length: count }, (_, i) => make(i));
}

/** `make` at `steps + 1` even steps from 0 to 1. */
export function along<T>(steps: number, make: (t: number) => T): T[] {
  return times(steps + 1, (i) => make(i / steps));
}

export function polar(radius: number, angle: number, [x, y]: Point2 = [0, 0]): Point2 {
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

export function circle(radius: number, sides: number = 24, centre?: Point2): Point2[] {
  return times(sides, (i) => polar(radius, (TURN * i) / sides, centre));
}

const minus = (a: Vector3, b: Vector3): Vector3 => mix(a, 1, b, -1);

/** A triangle's normal, twice as long as its area. */
export const normalOf = (a: Vector3, b: Vector3, c: Vector3): Vector3 => cross(minus(b, a), minus(c, a));

/** Drops the triangles that collapse at a pole, and turns the solid right side out. */
function finish(triangles: Solid): Solid {
  const solid = triangles.filter(([a, b, c]) => Math.hypot(...normalOf(a, b, c)) > 1e-9);
  const volume = solid.reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)), 0);
  return volume < 0 ? solid.map(([a, b, c]) => [a, c, b]) : solid;
}

function band(from: Vector3[], to: Vector3[]): Solid {
  return from.flatMap((_, i): Solid => {
    const next = (i + 1) % from.length;
    return [
      [from[i], from[next], to[next]],
      [from[i], to[next], to[i]],
    ];
  });
}

/** Skins rings of equally many points. The first and the last are each one point, or are the same ring. */
export function loft(rings: Vector3[][]): Solid {
  return finish(rings.slice(1).flatMap((ring, i) => band(rings[i], ring)));
}

/** Turns a list of [radius, z] about the z axis. */
export function lathe(profile: Point2[], sides: number = 32): Solid {
  return loft(profile.map(([radius, z]) => circle(radius, sides).map(([x, y]) => [x, y, z])));
}

/** An upright cylinder, or a cone's frustum if the top's radius differs. */
export function post(radius: number, height: number, top: number = radius, sides: number = 16): Solid {
  // prettier-ignore
  return lathe([[0, 0], [radius, 0], [top, height], [0, height]], sides);
}

/** Raises an outline with holes from z = 0. All of them run anticlockwise. */
export function extrude(outline: Point2[], height: number, holes: Point2[][] = []): Solid {
  const loops = [outline, ...holes.map((hole) => hole.toReversed())];
  const starts = holes.map((_, i) => loops.slice(0, i + 1).flat().length);
  const at = (z: number, loop: Point2[]): Vector3[] => loop.map(([x, y]) => [x, y, z]);
  const [bottom, top] = [0, height].map((z) => at(z, loops.flat()));
  const ears = earcut(loops.flat(2), starts);
  const caps = times(ears.length / 3, (i): Solid => {
    const [a, b, c] = ears.slice(3 * i, 3 * i + 3);
    return [
      [top[a], top[b], top[c]],
      [bottom[a], bottom[c], bottom[b]],
    ];
  });
  return [...caps.flat(), ...loops.flatMap((loop) => band(at(0, loop), at(height, loop)))];
}

/** A rectangle about the origin, with rounded corners if they are given a radius. */
export function rectangle(width: number, depth: number, corner: number = 0): Point2[] {
  return times(4, (quarter) => {
    const [x, y] = polar(1, (TURN * (quarter + 0.5)) / 4).map(Math.sign);
    const centre: Point2 = [x * (width / 2 - corner), y * (depth / 2 - corner)];
    return corner ? along(4, (t) => polar(corner, (TURN * (quarter + t)) / 4, centre)) : [centre];
  }).flat();
}

/** A box that stands on the origin. */
export function box(width: number, depth: number, height: number): Solid {
  return extrude(rectangle(width, depth), height);
}

/** A round bar along a path that never runs along `up`. With a `bore`, it is a pipe. */
export function tube(
  path: Vector3[],
  radius: number,
  up: Vector3,
  bore: number = 0,
  sides: number = 12,
): Solid {
  const ringsOf = (size: number): Vector3[][] =>
    path.map((centre, i) => {
      const heading = minus(path[i + 1] ?? centre, path[i - 1] ?? centre);
      const u = normalised(cross(heading, up));
      const v = normalised(cross(heading, u));
      return circle(size, sides).map(([x, y]) => mix(centre, 1, mix(u, x, v, y), 1));
    });
  const [outer, inner] = [ringsOf(radius), ringsOf(bore)];
  return loft([inner[0], ...outer, ...inner.toReversed()]);
}

export function mapSolid(solid: Solid, change: (point: Vector3) => Vector3): Solid {
  return solid.map(([a, b, c]) => [change(a), change(b), change(c)]);
}

export function move(solid: Solid, dx: number, dy: number, dz: number): Solid {
  return mapSolid(solid, ([x, y, z]) => [x + dx, y + dy, z + dz]);
}

/** Turns a solid anticlockwise about an axis. */
export function turn(solid: Solid, axis: 'x' | 'y' | 'z', degrees: number): Solid {
  const [cos, sin] = polar(1, (TURN * degrees) / 360);
  const [i, j] = [1, 2].map((step) => ('xyz'.indexOf(axis) + step) % 3);
  return mapSolid(solid, (point) => {
    const turned: Vector3 = [...point];
    turned[i] = cos * point[i] - sin * point[j];
    turned[j] = sin * point[i] + cos * point[j];
    return turned;
  });
}

/** The mirror image in the plane y = 0. */
export function mirror(solid: Solid): Solid {
  return finish(mapSolid(solid, ([x, y, z]) => [x, -y, z]));
}
