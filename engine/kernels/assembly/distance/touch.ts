/** Takes the loads that only bring memory into the cache, so that the compiler keeps them. */
export let touched: u32 = 0;

/** Loads from each cache line of some bytes. No load waits for another. */
export function touch(at: usize, bytes: usize): void {
  let sink: u32 = 0;
  for (const end = at + bytes; at < end; at += 64) sink += load<u8>(at);
  touched = sink;
}
