import { createRandom } from '#dist/engine/random.js';
import { packSignature } from '#dist/engine/signature.js';

const segment = (size, weight, more) => ({
  descriptor: 'test',
  revision: 1,
  parameters: {},
  size,
  weight,
  ...more,
});

/** A small profile whose segment sizes are not multiples of the SIMD width. */
export const plainProfile = {
  name: 'test',
  revision: 1,
  power: 1,
  global: [segment(21, 0.6), segment(40, 0.4)],
  fragment: [segment(13, 0.7), segment(18, 0.3)],
  parts: 6,
  localWeight: 0.5,
};

/** The same with any-pose segments of the given numbers of rings. */
export const anyPoseProfile = (...rings) => ({
  ...plainProfile,
  global: [
    ...plainProfile.global,
    ...rings.map((count, i) => segment(128 * count, 0.3 + 0.2 * i, { anyPose: true })),
  ],
});

/** Raw descriptor values for a whole signature, from `value()`. */
export const rawBlocks = (profile, value) =>
  [profile.global, ...Array(8).fill(profile.fragment)].map((block) =>
    block.map(({ size }) => Array.from({ length: size }, value)),
  );

/** A seeded signature. Some fragments are empty and some repeat, so that matchings tie. */
export function randomSignature(profile, seed) {
  const random = createRandom(seed);
  const blocks = rawBlocks(profile, () => random() ** 4);
  for (let i = 1; i <= 8; i++) {
    if (random() < 0.15) blocks[i] = undefined;
    else if (i > 1 && random() < 0.2) blocks[i] = blocks[i - 1];
  }
  return packSignature(profile, blocks);
}

/** Seeded signatures in families, whose members differ by up to `spread` and in the order of their fragments. */
export function familySignatures(profile, { count, families = 20, spread = 0.6, seed = 1 }) {
  const random = createRandom(seed);
  const draw = () => rawBlocks(profile, () => random() ** 3);
  const parents = Array.from({ length: families }, () => [draw(), draw(), draw(), draw()]);
  return Array.from({ length: count }, (_, i) => {
    const [base, ...traits] = parents[i % families];
    const amounts = traits.map(() => spread * random());
    const [global, ...fragments] = base.map((block, b) =>
      block.map((values, s) =>
        values.map((value, v) =>
          traits.reduce(
            (sum, trait, t) => sum + amounts[t] * trait[b][s][v],
            value + 0.1 * spread * random(),
          ),
        ),
      ),
    );
    const flips = Math.floor(8 * random());
    return packSignature(profile, [global, ...fragments.map((_, octant) => fragments[octant ^ flips])]);
  });
}
