// Sizes are in millimetres, and z is up.
import type { Vector3 } from '../../engine/mesh.js';
import type { Dice } from './dice.js';
import { along, circle, lathe, loft, mirror, move, post, times, turn } from './solids.js';
import type { Point2, Solid } from './solids.js';

/** A tapered wing along y, whose tip trails by `sweep` towards negative x. */
function wing(chord: number, span: number, taper: number, sweep: number): Solid {
  const section = (size: number, x: number, y: number): Vector3[] =>
    circle(size / 2, 12).map(([u, v]) => [x + u, y, 0.11 * v]);
  return loft([
    section(0, 0, 0),
    section(chord, 0, 0),
    section(chord * taper, -sweep, span),
    section(0, -sweep, span),
  ]);
}

export function plane({ between, whole }: Dice): Solid {
  const length = between(120, 240);
  const radius = length * between(0.045, 0.07);
  const tail = along(5, (t): Point2 => [
    radius * (0.2 + 0.8 * Math.sin((Math.PI * t) / 2)),
    0.35 * length * t,
  ]);
  const nose = along(6, (t): Point2 => [radius * Math.sqrt(1 - t * t), length * (0.84 + 0.16 * t)]);
  const fuselage = turn(lathe([[0, 0], ...tail, ...nose], 20), 'y', 90);

  const [chord, span] = [length * between(0.18, 0.28), length * between(0.42, 0.6)];
  const sweep = span * between(0.05, 0.55);
  const engines = times(whole(0, 2), (i) => {
    const out = 0.33 + 0.27 * i;
    const engine = turn(post(0.3 * radius, 0.5 * chord, 0.42 * radius), 'y', 90);
    return move(engine, -sweep * out, span * out, -0.45 * radius);
  });
  const mainWing = turn(
    [...wing(chord, span, between(0.25, 0.55), sweep), ...engines.flat()],
    'x',
    between(1, 7),
  );
  const fin = (size: number): Solid => move(wing(0.6 * chord, size, 0.45, 0.45 * size), 0.1 * length, 0, 0);
  const side = [...move(mainWing, length * between(0.52, 0.62), 0, -0.3 * radius), ...fin(0.36 * span)];
  return [...fuselage, ...side, ...mirror(side), ...turn(fin(length * between(0.16, 0.22)), 'x', 90)];
}

export function rocket({ between, whole }: Dice): Solid {
  const height = between(120, 260);
  const radius = height * between(0.07, 0.12);
  const shoulder = between(0.55, 0.75);
  const nose = along(8, (t): Point2 => [radius * (1 - t * t), height * (shoulder + (1 - shoulder) * t)]);
  const nozzle: Point2[] = [
    [0, 0],
    [0.6 * radius, 0],
    [0.4 * radius, 0.06 * height],
    [0.8 * radius, 0.06 * height],
  ];
  const count = whole(3, 4);
  const blade = wing(
    height * between(0.28, 0.36),
    radius * between(2.2, 3),
    0.35,
    height * between(0.14, 0.22),
  );
  const fin = move(turn(blade, 'y', -90), 0, 0, 0.24 * height);
  return [
    ...lathe([...nozzle, [radius, 0.25 * height], ...nose], 24),
    ...times(count, (i) => turn(fin, 'z', (360 * i) / count)).flat(),
  ];
}
