// A binary min-heap of u64, counted from 1. Its size is the caller's to keep.

/** Adds a value to a heap that then holds `size`. */
export function push(heap: usize, size: usize, value: u64): void {
  let at = size;
  for (; at > 1; at >>= 1) {
    const parent = load<u64>(heap + 8 * (at >> 1));
    if (parent <= value) break;
    store<u64>(heap + 8 * at, parent);
  }
  store<u64>(heap + 8 * at, value);
}

/** The upper half of the least value. */
export function leastOf(heap: usize): u32 {
  return load<u32>(heap, 12);
}

/** Takes the least value from a heap that held `size`. */
export function pop(heap: usize, size: usize): u64 {
  const least = load<u64>(heap, 8);
  const value = load<u64>(heap + 8 * size);
  let at: usize = 1;
  for (let child: usize = 2; child < size; child = 2 * at) {
    child += <usize>(load<u64>(heap + 8 * child, 8) < load<u64>(heap + 8 * child));
    const smaller = load<u64>(heap + 8 * child);
    if (value <= smaller) break;
    store<u64>(heap + 8 * at, smaller);
    at = child;
  }
  store<u64>(heap + 8 * at, value);
  return least;
}
