// Where each value of a signature lies among its 16-bit words:
//
//   [global segments] [any-pose global segments] [fragment 0] ... [fragment 7]
//
// A plain segment is padded with zeros to whole SIMD vectors. Any-pose segments are interleaved, with all
// rings of one direction side by side, so that a change of pose moves whole vectors.
import { DIRECTION_COUNT } from './geometry/directions.js';
import { FRAGMENTS, recipeOf, type Profile, type Segment } from './profile.js';

/** 16-bit words in a SIMD vector. */
export const LANES = 8;

export interface PlacedSegment {
  segment: Segment;
  /** The first word, counted from the start of the segment's block. */
  start: number;
  /** Words taken, padding included. */
  words: number;
  /** The word that holds each stored value, counted from the start of the block. */
  places: Uint32Array;
}

export interface Layout {
  recipe: string;
  /** In the profile's order. */
  global: PlacedSegment[];
  fragment: PlacedSegment[];
  /** Words of the global block that come before the any-pose segments. */
  plainWords: number;
  /** Words for each of the 128 directions of the any-pose segments; 0 if there are none. */
  directionWords: number;
  globalWords: number;
  /** Words of one fragment. */
  fragmentWords: number;
  words: number;
}

const padded = (words: number): number => Math.ceil(words / LANES) * LANES;
const storedSize = ({ size, signed }: Segment): number => (signed ? 2 * size : size);
const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);
const plainWordsOf = (block: Segment[]): number =>
  total(block.filter(({ anyPose }) => !anyPose).map((segment) => padded(storedSize(segment))));

function place(block: Segment[], directionWords: number): PlacedSegment[] {
  let nextPlain = 0;
  let nextRing = plainWordsOf(block);
  return block.map((segment) => {
    const places = new Uint32Array(storedSize(segment));
    const start = segment.anyPose ? nextRing : nextPlain;
    const words = padded(places.length);
    if (segment.anyPose) nextRing += segment.size / DIRECTION_COUNT;
    else nextPlain += words;
    for (let i = 0; i < places.length; i++) {
      const ring = Math.floor(i / DIRECTION_COUNT);
      places[i] = start + (segment.anyPose ? (i % DIRECTION_COUNT) * directionWords + ring : i);
    }
    return { segment, start, words, places };
  });
}

const layouts = new WeakMap<Profile, Layout>();

/** The layout of a profile's signatures. It is remembered, so a profile must not change once used. */
export function layoutOf(profile: Profile): Layout {
  const known = layouts.get(profile);
  if (known) return known;
  const anyPose = profile.global.filter((segment) => segment.anyPose);
  const directionWords = padded(total(anyPose.map(({ size }) => size / DIRECTION_COUNT)));
  const plainWords = plainWordsOf(profile.global);
  const globalWords = plainWords + DIRECTION_COUNT * directionWords;
  const fragmentWords = plainWordsOf(profile.fragment);
  const layout: Layout = {
    recipe: recipeOf(profile),
    global: place(profile.global, directionWords),
    fragment: place(profile.fragment, 0),
    plainWords,
    directionWords,
    globalWords,
    fragmentWords,
    words: globalWords + FRAGMENTS * fragmentWords,
  };
  layouts.set(profile, layout);
  return layout;
}
