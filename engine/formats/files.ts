import { constants } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { OctomatchError } from '../errors.js';
import { unreadable } from '../file-errors.js';
import type { Mesh } from '../mesh.js';
import { checkLimit } from './limits.js';
import { readMesh } from './read-mesh.js';
import { invalidFile, quote, type SideFileReader } from './reader.js';
import type { Unit } from './units.js';

export interface LoadOptions {
  /** The unit of a file whose format states none. */
  units?: Unit;
  /** The folder that side files must lie in. The default is the model's own. */
  root?: string;
}

/** Reads a model file from disk, with its side files. */
export async function loadMesh(
  path: string,
  { units, root = dirname(path) }: LoadOptions = {},
): Promise<Mesh> {
  return readMesh(await readModelFile(path), path, { units, sideFile: sideFilesOf(path, root) });
}

/** The bytes of a regular file within the size limit. Every error begins with the path. @internal */
export function readModelFile(path: string | Buffer): Promise<Uint8Array> {
  return naming(path.toString(), readRegularFile(path));
}

/** Reads the files that the model at `path` names, if they lie inside `root` once links are followed. */
export function sideFilesOf(path: string, root: string): SideFileReader {
  const read = async (relativePath: string): Promise<Uint8Array> => {
    const realRoot = await realpath(root);
    const target = resolve(await realpath(dirname(path)), relativePath);
    // The path as written is checked first, so that no message tells what exists outside.
    checkInside(realRoot, target);
    const realTarget = await realpath(target);
    checkInside(realRoot, realTarget);
    return readRegularFile(realTarget);
  };
  return (relativePath) => naming(`side file ${quote(relativePath, 100)}`, read(relativePath));
}

function checkInside(root: string, path: string): void {
  const route = relative(root, path);
  if (route.split(sep)[0] === '..' || isAbsolute(route)) {
    throw invalidFile("it lies outside the collection's folder");
  }
}

async function readRegularFile(path: string | Buffer): Promise<Uint8Array> {
  // Opening a FIFO would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    checkLimit('fileBytes', stats.size);
    const bytes = Buffer.allocUnsafeSlow(stats.size);
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, filled);
      if (bytesRead === 0) throw new Error('it shrank while it was read');
      filled += bytesRead;
    }
    return bytes;
  } finally {
    await file.close();
  }
}

async function naming(name: string, reading: Promise<Uint8Array>): Promise<Uint8Array> {
  try {
    return await reading;
  } catch (cause) {
    const { code, message } = cause instanceof OctomatchError ? cause : unreadable(cause);
    throw new OctomatchError(code, `${name}: ${message}`, { cause });
  }
}
