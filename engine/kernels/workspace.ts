import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Kernel } from './kernel.js';

/** A module's functions, which take addresses and counts. */
export type Calls<Names extends string> = Record<Names, (...numbers: number[]) => number>;

/** The memory in which one mesh is worked on. See `assembly/surface/` for what each call takes. */
export type Workspace = Kernel<
  Calls<
    | 'addHarmonics'
    | 'castRays'
    | 'clip'
    | 'integrateArea'
    | 'integrateMoments'
    | 'integrateSkew'
    | 'multiply'
    | 'observationsWritten'
    | 'observe'
    | 'reachAround'
    | 'renderDepth'
    | 'traceOutlines'
    | 'transform'
  >
>;

/** WebAssembly memory never shrinks, so one that a large mesh has grown past this is let go. */
const KEPT_BYTES = 64 * 2 ** 20;

let spare: Workspace | undefined;

/** Runs `work`, then frees all that it allocated in the kernel. */
export function scoped<T>(kernel: Kernel<unknown>, work: () => T): T {
  const top = kernel.top;
  try {
    return work();
  } finally {
    kernel.top = top;
  }
}

/** Allocates floats that all hold one value, and gives their address. */
export function allocateFloats(kernel: Kernel<unknown>, count: number, value: number = 0): number {
  const address = kernel.allocate(4 * count);
  if (value === 0) kernel.view(Uint8Array, address, 4 * count).fill(0);
  else kernel.view(Float32Array, address, count).fill(value);
  return address;
}

/** Only a collection frees a memory, and a process that then sits idle never runs one. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
}

/** Lends an empty workspace. Nothing in it may be used once `work` has returned. */
export function withWorkspace<T>(work: (workspace: Workspace) => T): T {
  const workspace: Workspace = spare ?? new Kernel('surface');
  spare = undefined;
  try {
    return scoped(workspace, () => work(workspace));
  } finally {
    if (workspace.memory.buffer.byteLength <= KEPT_BYTES) spare = workspace;
    else setTimeout(collectGarbage).unref();
  }
}
