/** Gives numbers in [0, 1). */
export type Random = () => number;

/** A seeded generator: a Weyl sequence through the 32-bit finaliser of MurmurHash3. */
export function createRandom(seed: number): Random {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Up to `count` distinct items, in random order. */
export function sample<T>(items: ArrayLike<T>, count: number, random: Random): T[] {
  const pool = Array.from(items);
  const size = Math.min(count, pool.length);
  for (let i = 0; i < size; i++) {
    const j = i + Math.floor(random() * (pool.length - i));
    [pool[i], pool[j]] = [pool[j], pool[i]];
  }
  return pool.slice(0, size);
}
