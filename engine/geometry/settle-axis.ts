// Chooses a first axis where all three eigenvalues are equal, as for cubes and spheres.
//
// The axis is the direction d that maximises the integral of (d . normal)^6: the way most faces look. Six is
// the lowest degree that tells an icosahedron from a sphere.
import { TRIANGLE_FLOATS, type Matrix3, type Surface } from '../kernels/surface.js';
import type { Vector3 } from '../mesh.js';
import { sphereDirections } from './directions.js';
import { cross, dot, frameAround, fromAxes, normalised, scaled } from './vectors.js';

const DEGREE = 6;
const FIRST_STEP = 0.2;
/** Every start climbs to the coarse step, and the best of them on to the fine one. */
const COARSE_STEP = 1e-3;
const FINE_STEP = 1e-7;
const MOST_MOVES = 200;

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

const powers = new Float64Array(3 * (DEGREE + 1)).fill(1);
const terms = new Float64Array(((DEGREE + 1) * (DEGREE + 2)) / 2);

/** All products x^i y^j z^k of the full degree. The array is reused. */
function monomials(v: Vector3): Float64Array {
  for (let i = 3; i < powers.length; i++) powers[i] = powers[i - 3] * v[i % 3];
  for (let i = 0, next = 0; i <= DEGREE; i++) {
    for (let j = 0; i + j <= DEGREE; j++) {
      terms[next++] = powers[3 * i] * powers[3 * j + 1] * powers[3 * (DEGREE - i - j) + 2];
    }
  }
  return terms;
}

/** The integral as a polynomial in d. Far faces weigh more, which tells apart equal faces at unequal depths. */
function scorePolynomial(surface: Surface): Float64Array {
  const p = surface.floats();
  const polynomial = new Float64Array(terms.length);
  for (let t = 0; t < p.length; t += TRIANGLE_FLOATS) {
    const side = (to: number): Vector3 => [p[to] - p[t], p[to + 1] - p[t + 1], p[to + 2] - p[t + 2]];
    const product = cross(side(t + 4), side(t + 8));
    const twiceArea = Math.sqrt(dot(product, product));
    if (twiceArea === 0) continue;
    const normal = scaled(product, 1 / twiceArea);
    const weight = twiceArea * (1 + dot(normal, [p[t], p[t + 1], p[t + 2]]) ** 2);
    const values = monomials(normal);
    for (let i = 0; i < values.length; i++) polynomial[i] += weight * values[i];
  }
  for (let i = 0, next = 0; i <= DEGREE; i++) {
    for (let j = 0; i + j <= DEGREE; j++)
      polynomial[next++] /= factorial(i) * factorial(j) * factorial(DEGREE - i - j);
  }
  return polynomial;
}

interface Peak {
  direction: Vector3;
  score: number;
}

function peakAt(polynomial: Float64Array, direction: Vector3): Peak {
  const values = monomials(direction);
  let score = 0;
  for (let i = 0; i < values.length; i++) score += polynomial[i] * values[i];
  return { direction, score };
}

const higher = (a: Peak, b: Peak): Peak => (b.score > a.score ? b : a);

/** A compass search: take the best of four steps, and shorten the step when none gains. */
function climb(polynomial: Float64Array, start: Vector3, step: number, lastStep: number): Peak {
  let peak = peakAt(polynomial, start);
  for (let moves = 0; step > lastStep && moves < MOST_MOVES; moves++) {
    const from = peak;
    const frame = frameAround(from.direction);
    for (const move of [
      [step, 0, 1],
      [-step, 0, 1],
      [0, step, 1],
      [0, -step, 1],
    ] as Vector3[]) {
      peak = higher(peak, peakAt(polynomial, normalised(fromAxes(frame, move))));
    }
    if (peak === from) step /= 3;
  }
  return peak;
}

/** New axes for a centred surface, of which only z is settled. */
export function settleAxis(surface: Surface): Matrix3 {
  const polynomial = scorePolynomial(surface);
  const starts = sphereDirections(2).filter(([, , z]) => z > 0);
  const best = starts.map((start) => climb(polynomial, start, FIRST_STEP, COARSE_STEP)).reduce(higher);
  return frameAround(climb(polynomial, best.direction, 3 * COARSE_STEP, FINE_STEP).direction);
}
