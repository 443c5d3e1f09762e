// Sizes are in millimetres, and z is up.
import type { Vector3 } from '../../engine/mesh.js';
import type { Dice } from './dice.js';
import {
  along,
  box,
  extrude,
  lathe,
  move,
  polar,
  post,
  rectangle,
  times,
  tube,
  turn,
  TURN,
} from './solids.js';
import type { Point2, Solid } from './solids.js';

/** An open vessel, whose outer radius at each share of its height is given. */
function vessel(radiusAt: (t: number) => number, height: number, wall: number, steps: number): Solid {
  const outside = along(steps, (t): Point2 => [radiusAt(t), height * t]);
  const inside = outside.map(([radius, z]): Point2 => [radius - wall, Math.max(z, wall)]).reverse();
  return lathe([[0, 0], ...outside, ...inside, [0, wall]]);
}

const atCorners = (solid: Solid, width: number, depth: number): Solid =>
  rectangle(width, depth).flatMap(([x, y]) => move(solid, x, y, 0));

function leg({ between, chance }: Dice, thickness: number, height: number): Solid {
  return chance(0.5)
    ? box(thickness, thickness, height)
    : post(thickness * between(0.25, 0.5), height, thickness / 2, 12);
}

export function mug({ between }: Dice): Solid {
  const radius = between(34, 48);
  const height = between(75, 120);
  const [taper, belly] = [between(0, 0.25), between(0, 0.12)];
  const radiusAt = (t: number): number => radius * (1 - taper * (1 - t) + belly * Math.sin(Math.PI * t));
  const [reach, span] = [between(24, 38), between(0.24, 0.32)];
  const handle = along(14, (t): Vector3 => {
    const level = 0.53 - span * Math.cos(Math.PI * t);
    return [radiusAt(level) - 2 + reach * Math.sin(Math.PI * t) ** 0.7, 0, height * level];
  });
  return [...vessel(radiusAt, height, 4, 6), ...tube(handle, between(4, 6), [0, 1, 0])];
}

export function vase({ between }: Dice): Solid {
  const height = between(160, 320);
  const neck = height * between(0.06, 0.11);
  const belly = {
    radius: height * between(0.11, 0.22),
    level: between(0.25, 0.5),
    spread: between(0.2, 0.3),
  };
  const lip = height * between(0.02, 0.08);
  const radiusAt = (t: number): number =>
    neck + belly.radius * Math.exp(-(((t - belly.level) / belly.spread) ** 2)) + lip * t ** 8;
  return vessel(radiusAt, height, 3, 18);
}

export function table(dice: Dice): Solid {
  const { between, chance } = dice;
  const [width, depth, height] = [between(1000, 1900), between(650, 950), between(480, 780)];
  const [span, reach] = [width * between(0.8, 0.9), depth * between(0.72, 0.85)];
  const top = extrude(rectangle(width, depth, chance(0.5) ? depth * between(0.05, 0.3) : 0), between(25, 50));
  const apron = extrude(rectangle(span + 20, reach + 20), 70, [rectangle(span - 20, reach - 20)]);
  return [
    ...move(top, 0, 0, height),
    ...atCorners(leg(dice, between(50, 90), height), span, reach),
    ...(chance(0.5) ? move(apron, 0, 0, height - 70) : []),
    ...(chance(0.25) ? move(box(span, reach, 20), 0, 0, 0.25 * height) : []),
  ];
}

export function chair(dice: Dice): Solid {
  const { between, whole, chance } = dice;
  const [width, depth, height] = [between(400, 500), between(390, 470), between(400, 470)];
  const bar = between(30, 45);
  const rise = between(380, 560);
  const bothSides = (solid: Solid): Solid =>
    [-1, 1].flatMap((side) => move(solid, (side * (width - bar)) / 2, 0, 0));

  const count = whole(2, 4);
  const slats = chance(0.5)
    ? times(count, (i) => move(post(11, rise, 11, 8), width * ((i + 1) / (count + 1) - 0.5), 0, 0))
    : times(count - 1, (i) => move(box(width - bar, 16, 50), 0, 0, (rise * (i + 1)) / count - 40));
  const back = [...bothSides(box(bar, bar, rise)), ...slats.flat(), ...move(box(width, bar, 60), 0, 0, rise)];
  const arm = [
    ...move(box(1.3 * bar, depth, 22), 0, 0, 220),
    ...move(box(bar, bar, 220), 0, bar - depth / 2, 0),
  ];
  const upper = [
    ...extrude(rectangle(width + 20, depth + 20, 30), between(25, 50)),
    ...move(turn(back, 'x', -between(0, 12)), 0, (depth - bar) / 2, 10),
    ...(chance(0.3) ? bothSides(arm) : []),
  ];
  return [...atCorners(leg(dice, bar, height), width - bar, depth - bar), ...move(upper, 0, 0, height)];
}

/** A chess piece with a ball or battlements on top. */
export function chessman({ between, chance }: Dice): Solid {
  const base = between(12, 18);
  const height = base * between(2, 3.4);
  const [waist, head] = [base * between(0.26, 0.4), base * between(0.48, 0.62)];
  const stem = along(8, (t): Point2 => [waist + (0.75 * base - waist) * (1 - t) ** 3, 7 + (height - 9) * t]);
  const body: Point2[] = [
    [0, 0],
    [base, 0],
    [base, 3],
    [0.9 * base, 5],
    ...stem,
    [1.15 * head, height - 1],
    [1.15 * head, height],
  ];
  if (chance(0.6)) {
    const ball = along(10, (t) => polar(head, TURN * (0.42 * t - 0.17), [0, height + 0.88 * head]));
    return lathe([...body, ...ball], 24);
  }
  const merlons = times(6, (i) =>
    turn(move(box(0.35 * head, 0.6 * head, 0.45 * head), 0.92 * head, 0, height + head), 'z', 60 * i),
  );
  return [...lathe([...body, [1.15 * head, height + head], [0, height + head]], 24), ...merlons.flat()];
}
