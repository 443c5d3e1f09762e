// Chooses axes in a plane where the two eigenvalues are equal, as for square bars, nuts and discs.
//
// Each angle gets a score from the surface's circular harmonics, high where faces look that way and where
// the outline is near. The best angle wins. Two angles tie when the shape is symmetric between them, and then
// either gives the same pose, so no tie needs breaking.
import type { Matrix3, Surface } from '../kernels/surface.js';
import { identity, mix } from './vectors.js';

/** Enough to find the facets of a cylinder that has one every 5 degrees. */
const ORDERS = 72;
/** Harmonics well under this are probably rounding, and count only if there is nothing else. */
const NOISE = 2e-3;
const SAMPLES = 5 * ORDERS;
const NEWTON_STEPS = 4;

/** The score's Fourier coefficients. Low orders weigh most, since they are the part's and not its mesh's. */
function scoreSeries(surface: Surface, axis: number): Float64Array {
  const { positions, normals } = surface.harmonics(axis, ORDERS);
  const series = new Float64Array(2 * ORDERS);
  for (const [harmonics, sign] of [
    [normals, 1],
    [positions, -1],
  ] as const) {
    for (let i = 0; i < series.length; i += 2) {
      const power = harmonics[i] ** 2 + harmonics[i + 1] ** 2;
      const weight = (sign * power) / (power + NOISE ** 2) / (i / 2 + 1) ** 3;
      series[i] += weight * harmonics[i];
      series[i + 1] += weight * harmonics[i + 1];
    }
  }
  return series;
}

function scoreAt(series: Float64Array, angle: number): { value: number; slope: number; curvature: number } {
  const [stepCos, stepSin] = [Math.cos(angle), Math.sin(angle)];
  let [cos, sin, value, slope, curvature] = [stepCos, stepSin, 0, 0, 0];
  for (let order = 1; order <= ORDERS; order++) {
    const term = series[2 * order - 2] * cos + series[2 * order - 1] * sin;
    value += term;
    slope += order * (series[2 * order - 1] * cos - series[2 * order - 2] * sin);
    curvature -= order * order * term;
    const nextCos = cos * stepCos - sin * stepSin;
    sin = sin * stepCos + cos * stepSin;
    cos = nextCos;
  }
  return { value, slope, curvature };
}

function bestAngle(series: Float64Array): number {
  const step = (2 * Math.PI) / SAMPLES;
  const slopes = Array.from({ length: SAMPLES }, (_, i) => scoreAt(series, i * step).slope);
  let best = { angle: 0, value: -Infinity };
  slopes.forEach((rising, i) => {
    const falling = slopes[(i + 1) % SAMPLES];
    if (rising <= 0 || falling > 0) return;
    let angle = (i + rising / (rising - falling)) * step;
    for (let k = 0; k < NEWTON_STEPS; k++) {
      const { slope, curvature } = scoreAt(series, angle);
      if (curvature < 0) angle = Math.min(Math.max(angle - slope / curvature, i * step), (i + 1) * step);
    }
    const { value } = scoreAt(series, angle);
    if (value > best.value) best = { angle, value };
  });
  return best.angle;
}

/** New axes for a centred surface, turned about x (`axis` 0) or z (2). The narrow way comes later. */
export function settlePlane(surface: Surface, axis: 0 | 2): Matrix3 {
  const angle = bestAngle(scoreSeries(surface, axis));
  const axes = identity();
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  const [u, v] = [axes[first], axes[second]];
  axes[first] = mix(u, Math.sin(angle), v, -Math.cos(angle));
  axes[second] = mix(u, Math.cos(angle), v, Math.sin(angle));
  return axes;
}
