import { readFileSync } from 'node:fs';
import { OctomatchError } from '../errors.js';

const PAGE = 65536;
/** The first page is left to the module's own constants. */
const HEAP_START = PAGE;
const ALIGNMENT = 64;
export const MAX_PAGES = 65536;

export interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

const modules = new Map<string, WebAssembly.Module>();

/**
 * One instance of a module from `assembly/`, with a memory of its own and a bump allocator over it.
 * Only the wrappers in this folder deal in its addresses.
 */
export class Kernel<Exports> {
  readonly exports: Exports;
  readonly memory: WebAssembly.Memory;
  /** The next free address. Setting it back to an earlier value frees all that was allocated since. */
  top: number = HEAP_START;

  constructor(name: string, memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 })) {
    const module =
      modules.get(name) ?? new WebAssembly.Module(readFileSync(new URL(`${name}.wasm`, import.meta.url)));
    modules.set(name, module);
    this.memory = memory;
    this.exports = new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
  }

  /** Reserves bytes on a cache line and gives their address. This may detach every earlier view. */
  allocate(bytes: number): number {
    const address = this.top;
    const top = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (top > MAX_PAGES * PAGE) {
      throw new OctomatchError(
        'LIMIT_EXCEEDED',
        `the job needs ${top} bytes of working memory; the limit is 4 GiB`,
      );
    }
    const missing = top - this.memory.buffer.byteLength;
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE));
    this.top = top;
    return address;
  }

  /** Allocates a copy of an array, and gives its address. */
  copyIn(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength);
    this.view(Uint8Array, address, array.byteLength).set(bytesOf(array));
    return address;
  }

  /** Allocates an array. */
  array<T>(type: ArrayType<T>, length: number): T {
    return this.view(type, this.allocate(length * type.BYTES_PER_ELEMENT), length);
  }

  view<T>(type: ArrayType<T>, address: number, length: number): T {
    return new type(this.memory.buffer, address, length);
  }
}

/** The same memory, as bytes. */
export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}
