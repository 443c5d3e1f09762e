import { createRequire } from 'node:module';
import { reusing } from './library.js';
import { invalidFile, type RawMesh } from './reader.js';
import { joinParts } from './scene.js';
import { toMillimetres, UNITS } from './units.js';

interface Solid {
  attributes: { position: { array: number[] } };
  index: { array: number[] };
  brep_faces: { first: number; last: number }[];
}

type Method = 'ReadStepFile' | 'ReadIgesFile';
type OpenCascade = Record<
  Method,
  (bytes: Uint8Array, options: object) => { success: boolean; meshes?: Solid[] }
>;

/** Relative to the model's size, so that a part has the same triangles in any unit. */
const TESSELLATION = {
  linearUnit: 'millimeter',
  linearDeflectionType: 'bounding_box_ratio',
  linearDeflection: 0.001,
  angularDeflection: 0.5,
};

/** Sound exports often hold a few slivers that give no triangles. More than this share is a lost surface. */
const MOST_EMPTY_FACES = 0.02;

let reportedErrors = 0;

const withOpenCascade = reusing<OpenCascade>(() => {
  const print = (line: string): void => {
    if (line.includes('ERR')) reportedErrors++;
  };
  return createRequire(import.meta.url)('occt-import-js')({ print, printErr: print });
});

/**
 * Tessellates a CAD file. The library drops what it cannot parse and still reports success, so after any
 * complaint the result must have the number of faces that the file declares.
 */
export function tessellate(method: Method, bytes: Uint8Array, declaredFaces: number): Promise<RawMesh> {
  return withOpenCascade(bytes.length, (library) => {
    reportedErrors = 0;
    const solids = solidsOf(library, method, bytes);
    const faces = solids.flatMap((solid) => solid.brep_faces);
    if (reportedErrors > 0 && faces.length < declaredFaces) {
      throw invalidFile(
        `the file is damaged: only ${faces.length} of its ${declaredFaces} faces could be read`,
      );
    }
    const empty = faces.filter(({ first, last }) => last < first).length;
    if (empty > MOST_EMPTY_FACES * faces.length) {
      throw invalidFile(`${empty} of its ${faces.length} faces could not be turned into triangles`);
    }
    const parts = solids.map(({ attributes: { position }, index }) => ({
      vertices: position.array.length / 3,
      triangles: index.array.length / 3,
      load: () => ({ positions: Float64Array.from(position.array), indices: Uint32Array.from(index.array) }),
    }));
    return toMillimetres(joinParts(parts), UNITS.mm);
  });
}

function solidsOf(library: OpenCascade, method: Method, bytes: Uint8Array): Solid[] {
  let result;
  try {
    result = library[method](bytes, TESSELLATION);
  } catch {
    // What it throws is an address in its heap.
    throw invalidFile('OpenCascade failed on the file: it is damaged, or needs more than 2 GiB of memory');
  }
  if (!result.success)
    throw invalidFile('OpenCascade found no shape in the file: it is damaged, or holds none');
  return result.meshes ?? [];
}
