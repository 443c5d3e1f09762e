import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { ShapeIndex } from '#dist/index/shape-index.js';
import { inspect } from '#dist/index/upkeep/inspect.js';
import { indexOfSignatures } from './indexes.js';
import { box } from './meshes.js';
import { writeMeshes } from './model-folders.js';
import { familySignatures, plainProfile } from './signatures.js';

export const dataFile = (path) => join(path, 'data.mdb');

export const someSignatures = (count, seed = 1, profile = plainProfile) =>
  familySignatures(profile, { count, seed });

/** A profile whose signatures take about 8 kB, as real ones do. */
export const largeProfile = {
  ...plainProfile,
  fragment: [{ ...plainProfile.fragment[0], size: 496, weight: 1 }],
};

/** The path of a new index of `count` shapes, which nothing has open. */
export async function closedIndex(t, count) {
  const index = await indexOfSignatures(t, plainProfile, someSignatures(count));
  await index.close();
  return index.path;
}

export async function countOf(path, options) {
  const index = await ShapeIndex.open(path, options);
  const { count } = index;
  await index.close();
  return count;
}

/** A new folder of small models, no two alike. */
export const folderOfBoxes = (count) =>
  writeMeshes(
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`${i}.stl`, box(1, 2 + i / 7, 3 + i)])),
  ).folder;

export const buildArguments = (path, models) => ['build', path, models, '--profile', 'sil', '--workers', 1];

/** What `verifyIndex` would find, without its process and without its repairs. */
export const problemsOf = async (path) => (await inspect(path, {})).problems;

/** Every name below a folder, with a hash of each file. */
export const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => {
      const path = join(folder, name);
      return [name, statSync(path).isFile() && createHash('sha256').update(readFileSync(path)).digest('hex')];
    });

/** Flips a bit wherever a closed index's file holds these bytes. */
export function flipBit(path, bytes) {
  const file = readFileSync(dataFile(path));
  if (!file.includes(bytes)) throw new Error('the store does not hold these bytes');
  for (let at; (at = file.indexOf(bytes)) >= 0;) file[at + bytes.length - 1] ^= 0x40;
  writeFileSync(dataFile(path), file);
}

const ACTOR = fileURLToPath(new URL('store-actor.js', import.meta.url));

/** Starts a role of store-actor.js. `next` gives the next line that it prints, and `done` its status or signal. */
export function startActor(role, ...args) {
  const child = spawn(process.execPath, [ACTOR, role, ...args.map(String)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const done = once(child, 'close').then(([status, signal]) => signal ?? status);
  const kill = () => (child.kill('SIGKILL'), done);
  return { child, done, kill, next: async () => (await lines.next()).value };
}
