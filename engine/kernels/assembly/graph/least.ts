// The k least of some u32, in order. Bytes of 0xff make the list empty.

export function kthOf(least: usize, k: usize): u32 {
  return load<u32>(least + 4 * (k - 1));
}

/** Takes a value that is below the k-th. */
export function rank(least: usize, k: usize, value: u32): void {
  let at = least + 4 * (k - 1);
  for (; at > least && load<u32>(at - 4) > value; at -= 4) store<u32>(at, load<u32>(at - 4));
  store<u32>(at, value);
}
