import { createMesh, type Mesh } from '../../engine/mesh.js';
import { plane, rocket } from './aircraft.js';
import { createDice } from './dice.js';
import { chair, chessman, mug, table, vase } from './household.js';
import { bolt, bracket, gear, pipe, spring, wrench } from './machine-parts.js';
import { mapSolid, move, times, turn, type Solid } from './solids.js';

/** By the name of the family's folder. A model's file is named after the function that makes it. */
const MAKERS = {
  bolts: bolt,
  brackets: bracket,
  chairs: chair,
  chessmen: chessman,
  gears: gear,
  mugs: mug,
  pipes: pipe,
  planes: plane,
  rockets: rocket,
  springs: spring,
  tables: table,
  vases: vase,
  wrenches: wrench,
};

export type Family = keyof typeof MAKERS;

export const FAMILIES = Object.keys(MAKERS) as Family[];

export interface DemoModel {
  /** Such as `gears/gear-01.stl`. */
  path: string;
  mesh: Mesh;
}

function solidOf(family: Family, seed: number): Solid {
  return MAKERS[family](createDice(seed * FAMILIES.length + FAMILIES.indexOf(family)));
}

function meshOf(solid: Solid): Mesh {
  const positions = new Float64Array(9 * solid.length);
  let at = 0;
  for (const triangle of solid)
    for (const point of triangle) for (const value of point) positions[at++] = value;
  return createMesh({ positions });
}

/** The member of a family that a whole number chooses. It is the same on every run. */
export function generateMesh(family: Family, seed: number): Mesh {
  return meshOf(solidOf(family, seed));
}

/** Copies as they turn up in real collections, each made from the first model of its family. */
const COPIES: [Family, ending: string, change: (solid: Solid) => Solid][] = [
  ['gears', '-copy.stl', (solid) => solid],
  ['mugs', '-exported.obj', (solid) => solid],
  ['brackets', '-moved.stl', (solid) => move(turn(turn(solid, 'x', 90), 'z', 30), 120, 40, 0)],
  ['bolts', '-inches.stl', (solid) => mapSolid(solid, ([x, y, z]) => [x / 25.4, y / 25.4, z / 25.4])],
];

/** The demo's collection: the seeds from 1 to `perFamily` of every family, then four planted duplicates. */
export function* demoModels(perFamily: number = 24): Generator<DemoModel> {
  const stem = (family: Family, seed: number): string =>
    `${family}/${MAKERS[family].name}-${String(seed).padStart(2, '0')}`;
  for (const family of FAMILIES) {
    for (const seed of times(perFamily, (i) => i + 1)) {
      yield { path: `${stem(family, seed)}.stl`, mesh: generateMesh(family, seed) };
    }
  }
  for (const [family, ending, change] of COPIES) {
    yield { path: stem(family, 1) + ending, mesh: meshOf(change(solidOf(family, 1))) };
  }
}

/** One model of each family that is not in the collection, such as `gear.stl`. */
export function demoQueries(): DemoModel[] {
  return FAMILIES.map((family) => ({ path: `${MAKERS[family].name}.stl`, mesh: generateMesh(family, 0) }));
}
