// The farthest surface along rays from the centre, found on the edges themselves and not on an image.
//
// A fan is `rays` rays in a plane, a power of two, with ray i at (i + 1/2) / rays of a turn. The half step
// keeps every ray off the axes and diagonals, where symmetric parts have their edges. A fan's table holds
// the rays' cosines, then their sines.
import {
  add,
  div,
  least,
  most,
  mul,
  nearestIntegers,
  splat,
  sub,
  TRIANGLE,
  xOf,
  yOf,
  yzx,
  zOf,
} from './vectors';

/** More than the error of `turnsOf`. */
const ANGLE_ERROR: f32 = 1e-5;

/** The angle of each lane's point (u, v), from -1/2 to 1/2 of a turn. */
function turnsOf(u: v128, v: v128): v128 {
  const absU = f32x4.abs(u);
  const absV = f32x4.abs(v);
  const ratio = div(least(absU, absV), most(most(absU, absV), splat(1e-20)));
  const square = mul(ratio, ratio);
  // The arctangent to 1e-5: Abramowitz and Stegun, 4.4.49.
  let series = add(mul(square, splat(0.0208351)), splat(-0.085133));
  series = add(mul(square, series), splat(0.180141));
  series = add(mul(square, series), splat(-0.3302995));
  series = add(mul(square, series), splat(0.999866));
  let turns = mul(mul(ratio, series), splat(0.5 / Mathf.PI));
  turns = v128.bitselect(sub(splat(0.25), turns), turns, f32x4.gt(absV, absU));
  turns = v128.bitselect(sub(splat(0.5), turns), turns, f32x4.lt(u, splat(0)));
  return v128.xor(turns, v128.and(v, splat(-0.0)));
}

/** For each lane's point (u, v), the first ray at or past its angle. */
function nextRays(u: v128, v: v128, rays: i32): v128 {
  return v128.and(nearestIntegers(mul(turnsOf(u, v), splat(<f32>rays))), i32x4.splat(rays - 1));
}

/** Lengthens the rays that cross the segment from p to q, given the next ray of each end. */
function sweep(
  radii: usize,
  table: usize,
  rays: i32,
  pu: f32,
  pv: f32,
  pRay: i32,
  qu: f32,
  qv: f32,
  qRay: i32,
): void {
  const forward = (qRay - pRay) & (rays - 1);
  const backward = 2 * forward == rays ? pu * qv < pv * qu : 2 * forward > rays;
  const first = select<i32>(qRay, pRay, backward);
  const end = first + select<i32>(rays - forward, forward, backward);
  const farthest = splat(sqrt(max(pu * pu + pv * pv, qu * qu + qv * qv)));
  const moment = splat(pu * (qv - pv) - pv * (qu - pu));
  const du = splat(qu - pu);
  const dv = splat(qv - pv);
  for (let ray = first & ~3; ray < end; ray += 4) {
    const at = <usize>(4 * (ray & (rays - 1)));
    const radius = div(
      moment,
      sub(mul(v128.load(table + at), dv), mul(v128.load(table + at + 4 * rays), du)),
    );
    const numbers = i32x4.add(i32x4.splat(ray), i32x4(0, 1, 2, 3));
    const crosses = v128.andnot(
      i32x4.gt_s(i32x4.splat(end), numbers),
      i32x4.gt_s(i32x4.splat(first), numbers),
    );
    v128.store(radii + at, most(v128.load(radii + at), v128.and(least(farthest, radius), crosses)));
  }
}

/** Sweeps an edge in each of the three views in which it crosses a ray. */
function traceEdge(radii: usize, table: usize, rays: i32, p: v128, pRays: v128, q: v128, qRays: v128): void {
  const views = i32x4.bitmask(i32x4.ne(pRays, qRays));
  if (views & 1) {
    sweep(
      radii,
      table,
      rays,
      xOf(p),
      yOf(p),
      i32x4.extract_lane(pRays, 0),
      xOf(q),
      yOf(q),
      i32x4.extract_lane(qRays, 0),
    );
  }
  if (views & 2) {
    sweep(
      radii + 4 * rays,
      table,
      rays,
      yOf(p),
      zOf(p),
      i32x4.extract_lane(pRays, 1),
      yOf(q),
      zOf(q),
      i32x4.extract_lane(qRays, 1),
    );
  }
  if (views & 4) {
    sweep(
      radii + 8 * rays,
      table,
      rays,
      zOf(p),
      xOf(p),
      i32x4.extract_lane(pRays, 2),
      zOf(q),
      xOf(q),
      i32x4.extract_lane(qRays, 2),
    );
  }
}

/** Lengthens three fans to the outlines of the surface as projected on the xy, yz and zx planes. */
export function traceOutlines(triangles: usize, count: i32, table: usize, rays: i32, radii: usize): void {
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const a = v128.load(t);
    const b = v128.load(t, 16);
    const c = v128.load(t, 32);
    const aRays = nextRays(a, yzx(a), rays);
    const bRays = nextRays(b, yzx(b), rays);
    const cRays = nextRays(c, yzx(c), rays);
    traceEdge(radii, table, rays, a, aRays, b, bRays);
    traceEdge(radii, table, rays, b, bRays, c, cRays);
    traceEdge(radii, table, rays, c, cRays, a, aRays);
  }
}

/**
 * Lengthens `rays / 2` fans to the surface. Fan j lies in the plane through the x axis and ray j of a
 * fan about that axis, and its angles start from that axis.
 */
export function castRays(triangles: usize, count: i32, table: usize, rays: i32, radii: usize): void {
  const planes = rays >> 1;
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const u = acrossCorners(t + 4);
    const v = acrossCorners(t + 8);
    // The planes between the corners' angles, taken the short way round from the first corner.
    const turns = turnsOf(u, v);
    const angles = sub(turns, f32x4.nearest(sub(turns, splat(xOf(turns)))));
    const lowest = least(least(angles, yzx(angles)), yzx(yzx(angles)));
    const highest = most(most(angles, yzx(angles)), yzx(yzx(angles)));
    const span = add(v128.shuffle<f32>(lowest, highest, 0, 4, 0, 4), f32x4(-ANGLE_ERROR, ANGLE_ERROR, 0, 0));
    const range = nearestIntegers(mul(span, splat(<f32>rays)));
    const first = i32x4.extract_lane(range, 0);
    const end = min(first + planes, i32x4.extract_lane(range, 1));
    const height = acrossCorners(t);
    for (let i = first; i < end; i++) {
      const plane = i & (planes - 1);
      const cos = v128.load32_splat(table + 4 * plane);
      const sin = v128.load32_splat(table + 4 * (rays + plane));
      const side = sub(mul(v, cos), mul(u, sin));
      const below = i32x4.bitmask(side) & 7;
      const cut = below ^ ((below >> 1) | ((below & 1) << 2));
      if (cut == 0) continue;
      // Lane k is where the plane cuts the edge from corner k to the next; two of the three are real.
      const outward = add(mul(u, cos), mul(v, sin));
      const own = f32x4.abs(yzx(side));
      const next = f32x4.abs(side);
      const total = most(add(own, next), splat(1e-20));
      const heights = div(add(mul(height, own), mul(yzx(height), next)), total);
      const outwards = div(add(mul(outward, own), mul(yzx(outward), next)), total);
      v128.store(CUTS, heights);
      v128.store(CUTS, outwards, 16);
      v128.store(CUTS, nextRays(heights, outwards, rays), 32);
      const p = CUTS + 4 * ctz(cut);
      const q = CUTS + 4 * (31 - clz(cut));
      if (load<i32>(p, 32) == load<i32>(q, 32)) continue;
      sweep(
        radii + 4 * rays * plane,
        table,
        rays,
        load<f32>(p),
        load<f32>(p, 16),
        load<i32>(p, 32),
        load<f32>(q),
        load<f32>(q, 16),
        load<i32>(q, 32),
      );
    }
  }
}

const CUTS = memory.data(48, 16);

/** One coordinate of the three corners. */
function acrossCorners(coordinate: usize): v128 {
  return f32x4(load<f32>(coordinate), load<f32>(coordinate, 16), load<f32>(coordinate, 32), 0);
}
