import { setMaxListeners } from 'node:events';

export interface Limits<Item> {
  /** How many items may be in hand at once. Asked anew for each item. */
  capacity(): number;
  /** How many bytes an item holds in memory. */
  bytesOf?(item: Item): number;
  signal?: AbortSignal;
}

const BYTES_IN_HAND = 256_000_000;

/**
 * Calls `handle` for each item, reading `items` only as fast as they are handled. The first error, or an
 * abort, stops the others through their signal, and is thrown once they have all ended.
 */
export async function forEachConcurrently<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { capacity, bytesOf, signal }: Limits<Item>,
  handle: (item: Item, signal: AbortSignal, position: number) => Promise<void>,
): Promise<void> {
  signal?.throwIfAborted();
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const relay = (): void => stop.abort(signal!.reason);
  signal?.addEventListener('abort', relay);
  const inHand = { count: 0, bytes: 0 };
  let wake = (): void => {};
  const oneEnded = (): Promise<void> => new Promise((resolve) => (wake = resolve));

  try {
    let position = 0;
    for await (const item of items) {
      stop.signal.throwIfAborted();
      const bytes = bytesOf?.(item) ?? 0;
      inHand.count++;
      inHand.bytes += bytes;
      void handle(item, stop.signal, position++)
        .catch((error) => stop.abort(error))
        .finally(() => {
          inHand.count--;
          inHand.bytes -= bytes;
          wake();
        });
      while (inHand.count >= capacity() || inHand.bytes > BYTES_IN_HAND) await oneEnded();
    }
  } catch (error) {
    stop.abort(error);
  }
  while (inHand.count > 0) await oneEnded();
  signal?.removeEventListener('abort', relay);
  stop.signal.throwIfAborted();
}
