// Circular harmonics of the surface about one axis. Both kinds are exact integrals, so they do not depend
// on how a face is cut into triangles.
import { add, addTo, div, mul, splat, sub, TRIANGLE } from './vectors';

/** The greatest distance of a corner from the axis. */
export function reachAround(triangles: usize, count: i32, axis: i32): f32 {
  let farthest: f32 = 0;
  for (let at = triangles, corners = 3 * count; corners > 0; corners--, at += 16) {
    const u = load<f32>(at + 4 * ((axis + 1) % 3));
    const v = load<f32>(at + 4 * ((axis + 2) % 3));
    if (u * u + v * v > farthest) farthest = u * u + v * v;
  }
  return sqrt(farthest);
}

/** One coordinate of up to four triangles. Missing ones are points, which have no area. */
function gather(at: usize, count: i32): v128 {
  return f32x4(
    load<f32>(at),
    count > 1 ? load<f32>(at, TRIANGLE) : 0,
    count > 2 ? load<f32>(at, 2 * TRIANGLE) : 0,
    count > 3 ? load<f32>(at, 3 * TRIANGLE) : 0,
  );
}

/**
 * For each k from 1 to `orders`, adds four vectors to `sums`, whose lanes the caller totals: the real and
 * imaginary parts of two integrals.
 *
 * The first is that of z^k, with z = (u + iv) / reach, times (k + 1) (k + 2) / 2. Over a triangle this is
 * its area times the sum of all products of k of its corners, which three recurrences build.
 * The second is that of the normal's azimuth to the power k, weighted towards upright faces and towards the
 * ends of the axis. Odd powers are times the plane's signed distance, so that winding has no effect.
 */
export function addHarmonics(
  triangles: usize,
  count: i32,
  axis: i32,
  reach: f32,
  orders: i32,
  sums: usize,
): void {
  const scale = splat(1 / reach);
  // Keeps high powers clear of subnormal numbers, which are slow.
  const tiny = splat(1e-18);
  for (let t = triangles; count > 0; count -= 4, t += 4 * TRIANGLE) {
    const u = t + 4 * ((axis + 1) % 3);
    const v = t + 4 * ((axis + 2) % 3);
    const w = t + 4 * axis;
    const au = mul(gather(u, count), scale),
      bu = mul(gather(u + 16, count), scale),
      cu = mul(gather(u + 32, count), scale);
    const av = mul(gather(v, count), scale),
      bv = mul(gather(v + 16, count), scale),
      cv = mul(gather(v + 32, count), scale);
    const aw = gather(w, count),
      bw = gather(w + 16, count),
      cw = gather(w + 32, count);
    const nu = mul(sub(mul(sub(bv, av), sub(cw, aw)), mul(sub(bw, aw), sub(cv, av))), splat(reach));
    const nv = mul(sub(mul(sub(bw, aw), sub(cu, au)), mul(sub(bu, au), sub(cw, aw))), splat(reach));
    const nw = mul(sub(mul(sub(bu, au), sub(cv, av)), mul(sub(bv, av), sub(cu, au))), splat(reach * reach));
    const upright = add(add(mul(nu, nu), mul(nv, nv)), splat(1e-30));
    const twiceArea = f32x4.sqrt(add(upright, mul(nw, nw)));
    const area = mul(twiceArea, splat(0.5));
    const azimuthU = div(nu, f32x4.sqrt(upright));
    const azimuthV = div(nv, f32x4.sqrt(upright));
    const meanSquare = mul(
      add(add(mul(aw, add(aw, bw)), mul(bw, add(bw, cw))), mul(cw, add(cw, aw))),
      splat(1.0 / 6),
    );
    const evenWeight = mul(div(upright, twiceArea), mul(add(meanSquare, splat(1)), splat(0.5)));
    const distance = add(add(mul(nu, au), mul(nv, av)), mul(mul(nw, aw), scale));
    const oddWeight = mul(evenWeight, div(distance, mul(twiceArea, splat(1 + 1 / reach))));

    let re1 = area,
      im1 = splat(0),
      re2 = area,
      im2 = im1,
      re3 = area,
      im3 = im1,
      re = splat(1),
      im = im1;
    for (let k = 1, at = sums; k <= orders; k++, at += 64) {
      let real = add(sub(mul(re1, au), mul(im1, av)), tiny);
      im1 = add(mul(re1, av), mul(im1, au));
      re1 = real;
      real = add(sub(mul(re2, bu), mul(im2, bv)), re1);
      im2 = add(add(mul(re2, bv), mul(im2, bu)), im1);
      re2 = real;
      real = add(sub(mul(re3, cu), mul(im3, cv)), re2);
      im3 = add(add(mul(re3, cv), mul(im3, cu)), im2);
      re3 = real;
      real = sub(mul(re, azimuthU), mul(im, azimuthV));
      im = add(mul(re, azimuthV), mul(im, azimuthU));
      re = real;
      const weight = k & 1 ? oddWeight : evenWeight;
      addTo(at, re3);
      addTo(at + 16, im3);
      addTo(at + 32, mul(re, weight));
      addTo(at + 48, mul(im, weight));
    }
  }
}
