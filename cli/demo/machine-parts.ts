// Sizes are in millimetres, and z is up.
import type { Vector3 } from '../../engine/mesh.js';
import type { Dice } from './dice.js';
import {
  along,
  circle,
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

const ring = (radius: number, bore: number, height: number, holes: Point2[][] = []): Solid =>
  extrude(circle(radius), height, [circle(bore), ...holes]);

/** `count` round holes, evenly spaced on a circle. */
const holesAround = (count: number, distance: number, radius: number): Point2[][] =>
  circle(distance, count).map((centre) => circle(radius, 14, centre));

export function gear({ between, whole, chance }: Dice): Solid {
  const teeth = whole(10, 32);
  const module = between(1.5, 3);
  const pitch = (module * teeth) / 2;
  const [root, tip] = [pitch - 1.25 * module, pitch + module];
  const flank: Point2[] = [
    [root, 0.3],
    [pitch, 0.25],
    [tip, 0.11],
  ];
  const tooth = [...flank.map(([radius, half]) => [radius, -half]), ...flank.toReversed()];
  const outline = times(teeth, (i) =>
    tooth.map(([radius, at]) => polar(radius, (TURN * (i + at)) / teeth)),
  ).flat();
  const bore = root * between(0.14, 0.24);
  const width = pitch * between(0.18, 0.45);
  const holes = chance(0.65) ? holesAround(whole(4, 6), 0.64 * root, root * between(0.13, 0.22)) : [];
  const hub = chance(0.6) ? move(ring(1.6 * bore, bore, pitch * between(0.15, 0.35)), 0, 0, width) : [];
  return [...extrude(outline, width, [circle(bore), ...holes]), ...hub];
}

export function bracket({ between, whole, chance }: Dice): Solid {
  const width = between(24, 50);
  const thickness = between(2, 5);
  const [foot, wall] = [between(35, 70), between(35, 70)];
  const ribbed = chance(0.5);
  const rows = whole(1, 2);
  const leaf = (length: number): Solid => {
    const holes = times(rows, (row) =>
      [-1, 1].map((side) => circle(width / 11, 14, [length * (0.26 - 0.34 * row), (side * width) / 4])),
    );
    return move(extrude(rectangle(length, width), thickness, holes.flat()), length / 2, 0, 0);
  };
  const rib = extrude(
    [
      [thickness, thickness],
      [0.7 * foot, thickness],
      [thickness, 0.7 * wall],
    ],
    thickness,
  );
  return [
    ...leaf(foot),
    ...move(turn(leaf(wall - thickness), 'y', -90), thickness, 0, thickness),
    ...(ribbed ? move(turn(rib, 'x', 90), 0, thickness / 2, 0) : []),
  ];
}

export function bolt({ between, whole, chance }: Dice): Solid {
  const radius = between(3, 8);
  const length = radius * between(4.5, 10);
  const ridges = whole(8, 14);
  const threaded = length * between(0.55, 0.9);
  const thread = times(2 * ridges, (i): Point2 => [radius * (i % 2 ? 1 : 0.8), (threaded * i) / 2 / ridges]);
  const shank = lathe([[0, 0], ...thread, [radius, length], [0, length]], 20);
  const head = chance(0.6)
    ? post(1.85 * radius, 1.3 * radius, 1.85 * radius, 6)
    : [
        ...post(1.55 * radius, radius, 1.55 * radius, 24),
        ...move(extrude(circle(1.55 * radius), radius, [circle(radius, 6)]), 0, 0, radius),
      ];
  const washer = chance(0.3) ? move(ring(2.3 * radius, radius, 0.3 * radius), 0, 0, -0.3 * radius) : [];
  return [...shank, ...move([...head, ...washer], 0, 0, length)];
}

/** An elbow with a flange at each end. */
export function pipe({ between, whole }: Dice): Solid {
  const radius = between(10, 25);
  const bore = 0.82 * radius;
  const bend = radius * between(2, 3.5);
  const degrees = 15 * whole(3, 7);
  const [inlet, outlet] = [radius * between(0.8, 3), radius * between(0.8, 3)];
  const angle = (TURN * degrees) / 360;
  const arc = along(10, (t): Vector3 => [
    bend * (1 - Math.cos(angle * t)),
    0,
    inlet + bend * Math.sin(angle * t),
  ]);
  const end: Vector3 = [arc[10][0] + outlet * Math.sin(angle), 0, arc[10][2] + outlet * Math.cos(angle)];
  const rim = radius * between(1.6, 1.9);
  const flange = ring(
    rim,
    bore,
    0.3 * radius,
    holesAround(2 * whole(2, 3), (rim + radius) / 2, 0.14 * radius),
  );
  return [
    ...tube([[0, 0, 0], ...arc, end], radius, [0, 1, 0], bore, 24),
    ...move(flange, 0, 0, -0.3 * radius),
    ...move(turn(flange, 'y', degrees), ...end),
  ];
}

export function spring({ between }: Dice): Solid {
  const radius = between(6, 16);
  const coils = between(4, 8);
  const wire = radius * between(0.09, 0.17);
  const height = coils * radius * between(0.5, 0.8);
  const helix = along(Math.round(18 * coils), (t): Vector3 => [
    ...polar(radius, TURN * coils * t),
    height * t,
  ]);
  return tube(helix, wire, [0, 0, 1], 0, 8);
}

/** An open jaw at one end, and a ring or a second jaw at the other. */
export function wrench({ between, chance }: Dice): Solid {
  const size = between(10, 20);
  const length = size * between(6, 9.5);
  const thickness = size * between(0.3, 0.45);
  const jaw = (radius: number): Solid => {
    const cheeks = along(20, (t) => polar(radius, TURN * (0.085 + 0.83 * t)));
    const gap = cheeks[0][1];
    const outline: Point2[] = [...cheeks, [0, -gap], [-0.3 * radius, 0], [0, gap]];
    return turn(extrude(outline, thickness), 'z', 15);
  };
  const tail = chance(0.6)
    ? extrude(circle(0.85 * size), thickness, [circle(0.58 * size, 6)])
    : jaw(0.9 * size);
  const handle = extrude(rectangle(length - 1.3 * size, size * between(0.7, 0.95)), 0.7 * thickness);
  return [
    ...move(handle, 0, 0, 0.15 * thickness),
    ...move(jaw(size), length / 2, 0, 0),
    ...move(turn(tail, 'z', 180), -length / 2, 0, 0),
  ];
}
