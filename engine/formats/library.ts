/** WebAssembly memory never shrinks, so an instance that has read this much is let go. */
const BYTES_AN_INSTANCE = 50_000_000;

/** Keeps what an Emscripten module prints away from our output. */
export const SILENT = { print: (): void => {}, printErr: (): void => {} };

/**
 * Runs jobs, one at a time, on an instance of a WebAssembly library that is made when first needed. A job that
 * fails may leave the library's heap in any state, so the next one gets a new instance.
 */
export function reusing<Library>(
  create: () => Promise<Library>,
): <Result>(bytes: number, job: (library: Library) => Result | Promise<Result>) => Promise<Result> {
  let library: Library | undefined;
  let read = 0;
  let last: Promise<unknown> = Promise.resolve();
  const discard = (): void => {
    library = undefined;
    read = 0;
  };
  return (bytes, job) => {
    const result = last.then(async () => job((library ??= await create())));
    last = result.then(() => {
      read += bytes;
      if (read > BYTES_AN_INSTANCE) discard();
    }, discard);
    return result;
  };
}
