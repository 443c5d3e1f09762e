// A fast Gauss transform on a grid; see the wrapper. A node of the grid holds one float a target magnitude.
import { add, addTo, least, most, mul, nearestIntegers, splat, sub, xOf, yOf, zOf } from './surface/vectors';

/** 2 to the power of each lane, which must not be positive, to a relative error of 1e-5. */
function exp2(power: v128): v128 {
  const clamped = most(power, splat(-30));
  const whole = f32x4.nearest(clamped);
  const x = mul(sub(clamped, whole), splat(Mathf.LN2));
  let series = add(mul(x, splat(1.0 / 120)), splat(1.0 / 24));
  series = add(mul(x, series), splat(1.0 / 6));
  series = add(mul(x, series), splat(0.5));
  series = add(mul(x, series), splat(1));
  series = add(mul(x, series), splat(1));
  return i32x4.add(series, i32x4.shl(nearestIntegers(whole), 23));
}

function addBetween(node: usize, stride: usize, value: v128, share: v128): void {
  const upper = mul(value, share);
  addTo(node, sub(value, upper));
  addTo(node + stride, upper);
}

/**
 * Shares each observation among the eight nodes around it, on a grid over [-1, 1] cubed with `cells` (three
 * floats) cells along the axes. `magnitudes` holds `rings` floats, a multiple of four.
 */
export function spread(
  observations: usize,
  count: i32,
  cells: usize,
  magnitudes: usize,
  rings: i32,
  bandwidth: f32,
  grid: usize,
): void {
  const sizes = v128.load(cells);
  const zStride = <usize>(4 * rings);
  const yStride = zStride * <usize>(zOf(sizes) + 1);
  const xStride = yStride * <usize>(yOf(sizes) + 1);
  const exponent = splat((-0.5 * Mathf.LOG2E) / (bandwidth * bandwidth));
  for (let at = observations; count > 0; count--, at += 20) {
    const position = mul(add(v128.load(at), splat(1)), mul(sizes, splat(0.5)));
    const cell = most(splat(0), least(sub(sizes, splat(1)), f32x4.floor(position)));
    const share = sub(position, cell);
    const index = nearestIntegers(cell);
    const node =
      grid +
      <usize>i32x4.extract_lane(index, 0) * xStride +
      <usize>i32x4.extract_lane(index, 1) * yStride +
      <usize>i32x4.extract_lane(index, 2) * zStride;
    for (let ring: usize = 0; ring < zStride; ring += 16) {
      const offset = sub(v128.load(magnitudes + ring), v128.load32_splat(at, 12));
      const value = mul(exp2(mul(mul(offset, offset), exponent)), v128.load32_splat(at, 16));
      const highX = mul(value, splat(xOf(share)));
      const lowX = sub(value, highX);
      const lowXHighY = mul(lowX, splat(yOf(share)));
      const highXHighY = mul(highX, splat(yOf(share)));
      const shareZ = splat(zOf(share));
      addBetween(node + ring, zStride, sub(lowX, lowXHighY), shareZ);
      addBetween(node + ring + yStride, zStride, lowXHighY, shareZ);
      addBetween(node + ring + xStride, zStride, sub(highX, highXHighY), shareZ);
      addBetween(node + ring + xStride + yStride, zStride, highXHighY, shareZ);
    }
  }
}

/**
 * Adds the nodes' Gaussians to `out`, which holds `rings` floats for each of the `targets`.
 *
 * Targets share few distinct z values, the `levels`. So each column of the grid is first summed along z for
 * each level, into `column`, and only those sums meet the targets. `factors` has a row of `targets` floats for
 * each grid line of x, then of y, then a row of `levels` floats for each of z.
 */
export function gather(
  grid: usize,
  cells: usize,
  rings: i32,
  factors: usize,
  targets: i32,
  levels: i32,
  levelOf: usize,
  column: usize,
  out: usize,
): void {
  const row = <usize>(4 * targets);
  const nodeBytes = <usize>(4 * rings);
  const lines = <i32>load<f32>(cells, 8) + 1;
  const ys = factors + row * <usize>(load<f32>(cells) + 1);
  const zs = ys + row * <usize>(load<f32>(cells, 4) + 1);
  for (let x = factors, nodes = grid; x < ys; x += row) {
    for (let y = ys; y < zs; y += row, nodes += nodeBytes * lines) {
      for (let ring: usize = 0; ring < nodeBytes; ring += 16) {
        if (!sumColumn(nodes + ring, nodeBytes, lines, zs, levels, column)) continue;
        for (let at: usize = 0, sum = out + ring; at < row; at += 4, sum += nodeBytes) {
          const factor = load<f32>(x + at) * load<f32>(y + at);
          addTo(sum, mul(v128.load(column + 16 * load<i32>(levelOf + at)), splat(factor)));
        }
      }
    }
  }
}

/** Returns false, and writes nothing, if the column is empty. */
function sumColumn(node: usize, nodeBytes: usize, lines: i32, factors: usize, levels: i32, out: usize): bool {
  let started = false;
  for (; lines > 0; lines--, node += nodeBytes, factors += 4 * levels) {
    const value = v128.load(node);
    if (!v128.any_true(value)) continue;
    const earlier = i32x4.splat(-i32(started));
    for (let level = 0, at = out; level < levels; level++, at += 16) {
      v128.store(
        at,
        add(v128.and(v128.load(at), earlier), mul(value, v128.load32_splat(factors + 4 * level))),
      );
    }
    started = true;
  }
  return started;
}
