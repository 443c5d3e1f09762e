import { extname } from 'node:path';
import { messageOf, OctomatchError } from '../errors.js';
import { createMesh, type Mesh } from '../mesh.js';
import { identifyImpostor } from './impostors.js';
import { checkLimit } from './limits.js';
import { readObj } from './obj.js';
import { readOff } from './off.js';
import { readPly } from './ply.js';
import { invalidFile, printable, quote, type Reader, type SideFileReader, unsupported } from './reader.js';
import { readStl } from './stl.js';
import { checkUnit, toMillimetres, type Unit, UNITS } from './units.js';

export interface ReadOptions {
  /** The unit of a file whose format states none. */
  units?: Unit;
  /** Without it, nothing but the given bytes is ever read. */
  sideFile?: SideFileReader;
}

// These stand on large libraries, which load with the first file that needs them.
const read3mf: Reader = async (bytes) => (await import('./3mf/3mf.js')).read3mf(bytes);
const readGltf: Reader = async (bytes, sideFile) =>
  (await import('./gltf/gltf.js')).readGltf(bytes, sideFile);
const readIges: Reader = async (bytes) => (await import('./iges.js')).readIges(bytes);
const readStep: Reader = async (bytes) => (await import('./step.js')).readStep(bytes);

const READERS: Record<string, Reader> = {
  '.3mf': read3mf,
  '.glb': readGltf,
  '.gltf': readGltf,
  '.iges': readIges,
  '.igs': readIges,
  '.obj': readObj,
  '.off': readOff,
  '.ply': readPly,
  '.step': readStep,
  '.stl': readStl,
  '.stp': readStep,
};

/** In lower case, each with its dot. */
export const MODEL_EXTENSIONS: readonly string[] = Object.keys(READERS);

const extensionOf = (name: string): string => extname(name).toLowerCase();

/** Whether the name ends in the extension of a format that can be read, in any letter case. */
export function isModelName(name: string): boolean {
  return MODEL_EXTENSIONS.includes(extensionOf(name));
}

/**
 * Reads a model in the format that the extension of `name` gives. Every error begins with that name.
 *
 * @example
 * const mesh = await readMesh(bytes, 'bracket.stl', { units: 'in' });
 */
export async function readMesh(bytes: Uint8Array, name: string, options: ReadOptions = {}): Promise<Mesh> {
  const { units, sideFile } = options;
  checkUnit(units);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    if (!isModelName(name)) {
      const expected = MODEL_EXTENSIONS.join(', ');
      throw unsupported(
        `the extension ${quote(extname(name))} is not supported; expected one of ${expected}`,
      );
    }
    if (bytes.length === 0) throw invalidFile('the file is empty');
    checkLimit('fileBytes', bytes.length);
    const mesh = await READERS[extensionOf(name)](buffer, sideFile);
    return createMesh(units && !mesh.unit ? toMillimetres(mesh, UNITS[units]) : mesh);
  } catch (cause) {
    const code = cause instanceof OctomatchError ? cause.code : 'INVALID_FILE';
    const impostor = code !== 'UNSUPPORTED_FORMAT' && identifyImpostor(buffer);
    const reason = impostor ? `the file is ${impostor}` : printable(messageOf(cause), 400);
    throw new OctomatchError(code, `${name}: ${reason}`, { cause });
  }
}
