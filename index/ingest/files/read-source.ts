import { createHash } from 'node:crypto';
import { dirname, posix, resolve } from 'node:path';
import { readModelFile, sideFilesOf } from '../../../engine/formats/files.js';
import { readMesh } from '../../../engine/formats/read-mesh.js';
import type { SideFileReader } from '../../../engine/formats/reader.js';
import type { Mesh } from '../../../engine/mesh.js';
import { failureOf, type Failure } from '../failure.js';
import { nameOf, type FileRef, type Source, type Versions } from '../source.js';
import { isWithin, nativePath } from './paths.js';
import { isCurrent, statsOf, versionOf } from './versions.js';

const ATTEMPTS = 3;

/** Only the parser can tell which side files a model of these formats names. */
const MAY_NAME_SIDE_FILES = /\.gl(tf|b)$/i;

export interface FailedReading {
  failure: Failure;
  /** Of the files as they were when they failed. */
  versions?: Versions;
}

export type Reading = { source: Source; mesh?: Mesh } | FailedReading;

async function readOnce(file: FileRef, parse: boolean): Promise<Reading> {
  const { path, member, root, units } = file;
  const name = nameOf(file);
  const stats = statsOf(path);
  const versions: Versions = { version: versionOf(stats) };
  const hash = createHash('sha256');

  const unpack = async (entry: string): Promise<Uint8Array> =>
    (await import('./archive.js')).readMember(path, versions.version, entry);
  const readBeside: SideFileReader = (relativePath) => {
    if (member !== undefined) return unpack(posix.join(posix.dirname(member), relativePath));
    const sidePath = resolve(dirname(path), relativePath);
    (versions.sideFiles ??= []).push([sidePath, versionOf(statsOf(sidePath))]);
    // A model that a link led to may lie outside its root, and is then held to its own folder.
    return sideFilesOf(path, root && isWithin(root, dirname(path)) ? root : dirname(path))(relativePath);
  };
  const sideDigests: string[] = [];
  const sideFile: SideFileReader = async (relativePath) => {
    const bytes = await readBeside(relativePath);
    sideDigests.push(`${relativePath}\0${createHash('sha256').update(bytes).digest('hex')}`);
    return bytes;
  };

  try {
    const bytes = await (member === undefined ? readModelFile(nativePath(path)) : unpack(member));
    hash.update(bytes);
    const needsMesh = parse || MAY_NAME_SIDE_FILES.test(name);
    const mesh = needsMesh ? await readMesh(bytes, name, { units, sideFile }) : undefined;
    // Sorted, since side files may arrive in any order.
    const contentHash = hash.update(sideDigests.sort().join()).digest('hex').slice(0, 32);
    const modifiedMs = stats?.mtimeMs ?? 0;
    return { mesh, source: { ...file, ...versions, bytes: bytes.length, modifiedMs, contentHash } };
  } catch (error) {
    return { failure: failureOf(error, name), versions };
  }
}

/** Reads a model and notes what was read, again if it changed meanwhile. `parse` asks for its mesh. */
export async function readSource(file: FileRef, parse: boolean): Promise<Reading> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reading = await readOnce(file, parse);
    const versions = 'source' in reading ? reading.source : reading.versions!;
    if (isCurrent(versions, versionOf(statsOf(file.path)))) return reading;
  }
  return {
    failure: { code: 'UNREADABLE_FILE', reason: `it changed each of the ${ATTEMPTS} times it was read` },
  };
}

/** How the file of an indexed shape stands now. */
export type SourceState = 'current' | 'changed' | 'missing';

export type SourceMesh =
  { state: 'current'; mesh: Mesh } | { state: 'changed' | 'missing'; mesh?: undefined };

async function readAgain(source: Source, parse: boolean): Promise<{ state: SourceState; mesh?: Mesh }> {
  const { path, member, root, units } = source;
  const reading = await readSource({ path, member, root, units }, parse);
  if ('failure' in reading) {
    const missing = ['UNREADABLE_FILE', 'NOT_FOUND'].includes(reading.failure.code);
    return { state: missing ? 'missing' : 'changed' };
  }
  if (reading.source.contentHash !== source.contentHash) return { state: 'changed' };
  return { state: 'current', mesh: reading.mesh };
}

/**
 * Whether a shape's file still holds what was indexed. It is read only if its size or times differ.
 * A file that cannot be read counts as missing.
 */
export async function checkSource(source: Source): Promise<SourceState> {
  if (isCurrent(source, versionOf(statsOf(source.path)))) return 'current';
  return (await readAgain(source, false)).state;
}

/**
 * The mesh that a shape was extracted from, read on this thread, if its file still holds the same bytes.
 *
 * @example
 * const { state, mesh } = await loadSourceMesh(index.get(id).source);
 */
export function loadSourceMesh(source: Source): Promise<SourceMesh> {
  return readAgain(source, true) as Promise<SourceMesh>;
}
