// How much time and memory a job is given.
import { totalmem } from 'node:os';
import { nameOf } from '../source.js';
import type { Job } from './executor.js';

const COMPRESSED = /\.(3mf|gltf|glb|step|stp|iges|igs)$/i;

/** What all the jobs that run at once may take: half of the machine's memory, or of its container's. */
export function memoryBudget(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
}

/** An estimate. Compressed formats and those that are tessellated grow far more than plain triangles do. */
export function memoryFor(job: Job): number {
  const name = 'file' in job ? nameOf(job.file) : 'name' in job ? job.name : '';
  return job.size * (COMPRESSED.test(name) ? 50 : 10);
}

/** Two minutes, and five seconds a megabyte: large STEP files are slow without being endless. */
export function secondsFor({ size, seconds }: Job): number {
  return seconds ?? 120 + Math.round(size / 200_000);
}
