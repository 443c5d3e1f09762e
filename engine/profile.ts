import { createHash } from 'node:crypto';
import { checkInteger, checkNumber } from './check.js';

export type Parameters = Record<string, number | string | boolean | number[]>;

/** One descriptor's part of a block. */
export interface Segment {
  descriptor: string;
  /** Rises whenever the descriptor would give other numbers for the same posed mesh and parameters. */
  revision: number;
  parameters: Parameters;
  /** How many values the descriptor gives. */
  size: number;
  weight: number;
  /**
   * Marks the global segments that together take their least L1 over the 48 signed axis permutations.
   * Their values are rings of 128, each ring in the order of `sphereDirections(2)`.
   */
  anyPose?: boolean;
  /** Marks imported values that may be negative. They are stored as a positive and a negative half. */
  signed?: boolean;
}

/** How two signatures are compared. These change from one query to the next, with no rebuild. */
export interface Matching {
  /** 1 to 8 keeps that many of the best matching's cheapest pairs; 0 pairs the fragments in fixed order. */
  parts: number;
  /** The total weight of the fragments. At 0, the global block alone counts. */
  localWeight: number;
}

/** The full recipe for a signature, and the default way to compare two. Plain JSON. */
export interface Profile extends Matching {
  name: string;
  /** Rises whenever posing or clipping would give other fragments for the same mesh. */
  revision: number;
  /** Each descriptor value is raised to this power before its segment is scaled. */
  power: number;
  global: Segment[];
  /** The segments of each of the eight fragments. Empty for imported vectors that have no fragments. */
  fragment: Segment[];
}

export const FRAGMENTS = 8;
export const MAX_LOCAL_WEIGHT = 1000;

/** Fills what `chosen` leaves out from `defaults`, and checks the result. */
export function resolveMatching(defaults: Matching, chosen: Partial<Matching> = {}): Matching {
  return {
    parts: checkInteger('parts', chosen.parts ?? defaults.parts, 0, FRAGMENTS),
    localWeight: checkNumber('localWeight', chosen.localWeight ?? defaults.localWeight, 0, MAX_LOCAL_WEIGHT),
  };
}

/** A digest of all that decides a signature's numbers. Only signatures of one recipe can be compared. */
export function recipeOf({ revision, power, global, fragment }: Profile): string {
  const blocks = [global, fragment].map((block) =>
    block.map(({ descriptor, revision, parameters, size, weight, anyPose = false, signed = false }) => {
      const sorted = Object.entries(parameters).sort(([a], [b]) => (a < b ? -1 : 1));
      return [descriptor, revision, sorted, size, weight, anyPose, signed];
    }),
  );
  return createHash('sha256')
    .update(JSON.stringify([revision, power, blocks]))
    .digest('hex')
    .slice(0, 16);
}
