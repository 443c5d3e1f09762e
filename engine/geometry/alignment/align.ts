// Seeks the transform that lays one surface on another, and measures it.
//
// Guesses are ranked on a few probes, and only the best are refined and measured in full. Each measurement
// adds its farthest point to the probes. So of the many turns that suit a round part, the one that also suits
// its small hole comes first in the next round.
import type { Matrix3 } from '../../kernels/surface.js';
import type { Vector3 } from '../../mesh.js';
import { dot, ORIGIN } from '../vectors.js';
import { cornerDeviation, surfaceDeviation } from './deviation.js';
import { anchorOf, axisGuesses, rotationBetween, tieGuesses, type Task } from './guesses.js';
import { Probes, type Scored } from './probes.js';
import { apply, applyToAll, AXES, compose, invert, minus, pointAt, type Transform } from './transform.js';

const MAX_ROUNDS = 16;
/** How many guesses are refined although they score too badly as they stand. */
const LONG_SHOTS = 5;
/** How far refining can be expected to bring a guess in, as a share of the diagonal. */
const REACH = 0.03;
/** A guess displaces another only if it scores below this share, so that equal ones are dismissed quickly. */
const MARGIN = 0.8;
/** Scores that differ by a smaller share count as equal. */
const ALIKE = 0.02;
/** How often one guess is refined and measured, each time with the witnesses of the last. */
const ATTEMPTS = 3;

export interface Fit {
  /** Between the two surfaces' own frames. */
  transform: Transform;
  /** No point of either surface lies farther from the other, in the units of `a`. */
  deviation: number;
}

export interface Goal {
  /** The search ends at the first fit this close. */
  enough: number;
  /** Worse fits are of no interest. */
  limit: number;
}

/** The closest fit that was found, if it is within the limit. */
export function align(task: Task, { enough, limit }: Goal): Fit | undefined {
  const direct = fitCorners(task, enough);
  if (direct) return direct;

  const { a, b, scale, mirrored } = task;
  const probes = new Probes(task);
  const centred = (rotation: Matrix3): Scored => ({
    transform: { rotation, scale, shift: ORIGIN },
    score: 0,
  });
  const inPlace = compose(a.frame, compose({ rotation: AXES, scale, shift: ORIGIN }, invert(b.frame)));
  const guesses = [
    ...(mirrored ? [] : [{ transform: inPlace, score: 0 }]),
    ...axisGuesses(task).map(centred),
  ];

  let best: Fit | undefined;
  let longShots = LONG_SHOTS;
  let lastMiss = 0;
  for (let round = 0; round < MAX_ROUNDS && !(best && best.deviation <= enough); round++) {
    const toBeat = best ? MARGIN * best.deviation : limit;
    const hopeful = longShots > 0 && (!best || limit === Infinity);
    if (round === 1) guesses.push(...tieGuesses(task).map(centred));
    const guess = takeBest(guesses, probes, hopeful ? limit + REACH * a.diagonal : toBeat, enough);
    if (!guess && round > 0) break;
    if (!guess) continue;
    if (guess.score > toBeat) longShots--;

    let { transform } = guess;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const bar = best ? MARGIN * best.deviation : limit;
      const refined = probes.refine(transform, enough / 8);
      if (refined.score > bar) {
        // Two guesses that fail alike differ by a symmetry, and so will the rest.
        if (Math.abs(refined.score - lastMiss) < ALIKE * lastMiss) longShots = 0;
        lastMiss = refined.score;
        break;
      }
      transform = refined.transform;
      const deviation = measure(task, transform, probes, { enough, limit: best?.deviation ?? limit });
      if (deviation <= (best?.deviation ?? limit)) best = { transform, deviation };
      if (deviation <= enough) break;
    }
  }
  return best;
}

/** Removes and gives the guess that scores best, if that is below `bar`. Scores only ever rise. */
function takeBest(guesses: Scored[], probes: Probes, bar: number, enough: number): Scored | undefined {
  let best = -1;
  for (let i = 0; i < guesses.length; i++) {
    const guess = guesses[i];
    if (guess.score < bar) guess.score = Math.max(guess.score, probes.score(guess.transform, bar));
    if (guess.score >= bar) continue;
    [best, bar] = [i, MARGIN * guess.score];
    if (guess.score <= enough) break;
  }
  return best < 0 ? undefined : guesses.splice(best, 1)[0];
}

/** The worst deviation both ways, or some value past the limit. The farthest points become probes. */
function measure({ a, b }: Task, transform: Transform, probes: Probes, { enough, limit }: Goal): number {
  const back = invert(transform);
  const ways = [
    { from: b, to: a, there: transform, home: back, size: 1 },
    { from: a, to: b, there: back, home: transform, size: transform.scale },
  ].map((way) => ({ ...way, corners: applyToAll(way.there, way.from.tree.corners) }));

  let worst = 0;
  for (const search of [cornerDeviation, surfaceDeviation]) {
    // The upper bound of one way must not pass for a deviation seen, or its slack would be added twice.
    const known = worst;
    for (const { from, to, home, size, corners } of ways) {
      const range = { floor: enough / 2 / size, limit: limit / size, known: known / size };
      const { distance, witness } = search(corners, to.tree, range);
      if (witness && distance * size > enough) probes.addWitness(apply(home, witness), from === a);
      worst = Math.max(worst, distance * size);
    }
    if (worst > limit) break;
  }
  return worst;
}

/**
 * Most copies list the same triangles in the same order. If each corner lies within `enough` of its
 * counterpart, so does every point between them, and no search is needed.
 */
function fitCorners({ a, b, scale, mirrored }: Task, enough: number): Fit | undefined {
  const [p, q] = [a.mesh, b.mesh];
  if (p.indices.length !== q.indices.length) return undefined;
  const tip = anchorOf(a);
  const anchors = [tip, anchorOf(a, pointAt(p.positions, tip))].map((vertex) => p.indices.indexOf(vertex));
  const [ofA, ofB] = [p, q].map(
    ({ positions, indices }) =>
      anchors.map((corner) => pointAt(positions, indices[corner])) as [Vector3, Vector3],
  );
  const transform = { rotation: rotationBetween(ofA, ofB, mirrored), scale, shift: ORIGIN };
  const moved = applyToAll(transform, q.positions);
  let worst = 0;
  for (let i = 0; i < p.indices.length && worst <= enough ** 2; i++) {
    const gap = minus(pointAt(p.positions, p.indices[i]), pointAt(moved, q.indices[i]));
    worst = Math.max(worst, dot(gap, gap));
  }
  return worst <= enough ** 2 ? { transform, deviation: Math.sqrt(worst) } : undefined;
}
