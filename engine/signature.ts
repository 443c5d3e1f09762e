import { OctomatchError } from './errors.js';
import { layoutOf, type PlacedSegment } from './layout.js';
import { FRAGMENTS, type Profile } from './profile.js';

/** A shape's stored integers. The distance is defined on these. */
export interface Signature {
  /** The digest of the profile that made it; see `recipeOf`. */
  recipe: string;
  words: Uint16Array;
}

/** A signature scaled back and times its weights, so that a plain L1 on the numbers is the blocks' L1. */
export interface SignatureValues<Values extends ArrayLike<number> = number[]> {
  global: Values;
  /** Eight blocks, or none if the profile has no fragments. */
  fragments: Values[];
}

/** What a segment's integers sum to, at most. */
export const FULL_SCALE = 65535;

/** The parts of `words` that hold the global block and each fragment, with their segments. */
function blocksOf(profile: Profile, words: Uint16Array): [Uint16Array, PlacedSegment[]][] {
  const { global, fragment, globalWords, fragmentWords } = layoutOf(profile);
  const blocks: [Uint16Array, PlacedSegment[]][] = [[words, global]];
  for (let i = 0; fragment.length > 0 && i < FRAGMENTS; i++) {
    blocks.push([words.subarray(globalWords + i * fragmentWords), fragment]);
  }
  return blocks;
}

function emptySignature(profile: Profile): Signature {
  const { recipe, words } = layoutOf(profile);
  return { recipe, words: new Uint16Array(words) };
}

/**
 * Scales each descriptor's values to unit L1 norm and stores them.
 *
 * @param blocks The global block, then the eight fragments: for each, one array of non-negative values a
 *   segment, or `undefined` for an empty fragment.
 */
export function packSignature(profile: Profile, blocks: (ArrayLike<number>[] | undefined)[]): Signature {
  const signature = emptySignature(profile);
  blocksOf(profile, signature.words).forEach(([words, segments], block) => {
    blocks[block]?.forEach((raw, segment) => {
      const values = Float64Array.from(raw);
      let sum = 0;
      for (let i = 0; i < values.length; i++) {
        if (profile.power !== 1) values[i] = Math.exp(profile.power * Math.log(values[i]));
        sum += values[i];
      }
      // Rounding down keeps the sum within full scale, and gives equal values equal integers.
      const scale = sum > 0 ? FULL_SCALE / sum : 0;
      const { places } = segments[segment];
      for (let i = 0; i < places.length; i++) words[places[i]] = values[i] * scale;
    });
  });
  return signature;
}

/** The signature's numbers as `describe` and `export` give them. */
export function signatureValues(profile: Profile, signature: Signature): SignatureValues {
  checkSignature(profile, signature);
  const [global, ...fragments] = blocksOf(profile, signature.words).map(([words, segments]) => {
    const values: number[] = [];
    for (const { segment, places } of segments) {
      for (let i = 0; i < segment.size; i++) {
        const negative = segment.signed ? words[places[segment.size + i]] : 0;
        values.push(((words[places[i]] - negative) * segment.weight) / FULL_SCALE);
      }
    }
    return values;
  });
  return { global, fragments };
}

function mismatch(what: string, found: unknown, expected: unknown): OctomatchError {
  return new OctomatchError('PROFILE_MISMATCH', `the signature has ${found} ${what}; expected ${expected}`);
}

function storeSegment(
  words: Uint16Array,
  placed: PlacedSegment,
  values: ArrayLike<number>,
  at: number,
): void {
  const { descriptor, size, weight, signed } = placed.segment;
  let sum = 0;
  for (let i = 0; i < size; i++) {
    const value = values[at + i];
    if (!Number.isFinite(value) || (value < 0 && !signed)) {
      const expected = signed ? 'a finite number' : 'a finite number of at least 0';
      throw new OctomatchError('INVALID_ARGUMENT', `value ${at + i} is ${value}; expected ${expected}`);
    }
    const word = Math.round((Math.abs(value) * FULL_SCALE) / weight);
    words[placed.places[value < 0 ? size + i : i]] = word;
    sum += word;
  }
  if (sum > FULL_SCALE) {
    const norm = ((sum * weight) / FULL_SCALE).toPrecision(6);
    const where = `values ${at} to ${at + size - 1} (${descriptor})`;
    throw new OctomatchError('LIMIT_EXCEEDED', `${where} have an L1 norm of ${norm}; the limit is ${weight}`);
  }
}

/** The inverse of `signatureValues`. It gives back the same integers, also from float32 values. */
export function signatureFromValues(profile: Profile, values: SignatureValues<ArrayLike<number>>): Signature {
  const signature = emptySignature(profile);
  const blocks = blocksOf(profile, signature.words);
  const given = [values.global, ...(values.fragments ?? [])];
  if (given.length !== blocks.length) throw mismatch('fragments', given.length - 1, blocks.length - 1);
  blocks.forEach(([words, segments], block) => {
    const size = segments.reduce((sum, { segment }) => sum + segment.size, 0);
    if (given[block]?.length !== size) throw mismatch('values in a block', given[block]?.length ?? 0, size);
    let at = 0;
    for (const placed of segments) {
      storeSegment(words, placed, given[block], at);
      at += placed.segment.size;
    }
  });
  return signature;
}

/** Throws unless `profile` made the signature. */
export function checkSignature(profile: Profile, signature: Signature): void {
  const { recipe, words } = layoutOf(profile);
  if (signature.recipe !== recipe)
    throw mismatch('as its recipe', signature.recipe, `${recipe} (${profile.name})`);
  if (signature.words.length !== words) throw mismatch('words', signature.words.length, words);
}

/** The same, and throws if a segment sums past full scale, which would overflow the distance's lanes. */
export function checkSums(profile: Profile, signature: Signature): void {
  checkSignature(profile, signature);
  let rest = 0;
  for (let i = 0; i < signature.words.length; i++) rest += signature.words[i];
  for (const [words, segments] of blocksOf(profile, signature.words)) {
    for (const { places } of segments) {
      let sum = 0;
      for (let i = 0; i < places.length; i++) sum += words[places[i]];
      if (sum > FULL_SCALE) throw mismatch('as the sum of a segment', sum, `at most ${FULL_SCALE}`);
      rest -= sum;
    }
  }
  if (rest !== 0) throw mismatch('as the sum of its padding', rest, 0);
}
