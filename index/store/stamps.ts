// A slot's stamp is the generation that wrote its signature, or 0 while the slot is free. Whatever is derived
// from the signatures records the generation that it saw, and so can tell which slots have changed since.
import { bytesOf } from '../../engine/kernels/kernel.js';
import type { Environment } from './environment.js';
import { damaged, viewOf } from './record.js';
import { crc32 } from 'node:zlib';

/** With its checksum, a chunk fills one page. */
const PER_CHUNK = 1000;

/** The stamps of one chunk, then their checksum. */
function readChunk({ stamps }: Environment, chunk: number): Uint32Array | undefined {
  const stored = stamps.getBinaryFast(chunk);
  if (!stored) return undefined;
  const values = new Uint32Array(PER_CHUNK + 1);
  if (stored.length === values.byteLength) bytesOf(values).set(viewOf(stored));
  if (values[PER_CHUNK] !== checksumOf(values)) throw damaged('the list of slots fails its checksum');
  return values;
}

const checksumOf = (chunk: Uint32Array): number => crc32(bytesOf(chunk.subarray(0, PER_CHUNK)));

export function readStamps(environment: Environment, slots: number): Uint32Array {
  const stamps = new Uint32Array(slots);
  for (let first = 0; first < slots; first += PER_CHUNK) {
    const chunk = readChunk(environment, first / PER_CHUNK);
    if (!chunk) throw damaged('a part of the list of slots is missing');
    stamps.set(chunk.subarray(0, Math.min(PER_CHUNK, slots - first)), first);
  }
  return stamps;
}

/** Stores new stamps, by slot. */
export function writeStamps(environment: Environment, changes: Map<number, number>): void {
  const chunks = new Map<number, Uint32Array>();
  for (const [slot, stamp] of changes) {
    const number = Math.floor(slot / PER_CHUNK);
    const chunk = chunks.get(number) ?? readChunk(environment, number) ?? new Uint32Array(PER_CHUNK + 1);
    chunk[slot % PER_CHUNK] = stamp;
    chunks.set(number, chunk);
  }
  for (const [number, chunk] of chunks) {
    chunk[PER_CHUNK] = checksumOf(chunk);
    environment.stamps.putSync(number, bytesOf(chunk));
  }
}

/** Whether something made from a slot at `generation` still describes the shape in it. */
export const holds = (stamp: number, generation: number): boolean => stamp !== 0 && stamp <= generation;

/** The slots in use that pass a test, in order. */
export function slotsWhere(stamps: Uint32Array, test: (stamp: number, slot: number) => boolean): number[] {
  const slots: number[] = [];
  for (let slot = 0; slot < stamps.length; slot++)
    if (stamps[slot] !== 0 && test(stamps[slot], slot)) slots.push(slot);
  return slots;
}

/** The slots in use that were written after `generation`; by default, all of them. */
export function slotsSince(stamps: Uint32Array, generation: number = 0): number[] {
  return slotsWhere(stamps, (stamp) => stamp > generation);
}
