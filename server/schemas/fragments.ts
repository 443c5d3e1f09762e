// The binary answer of /api/fragments, shared by the server and the page. All of it is 32-bit floats: the nine
// of `upright`, the triangle count of each of the eight fragments, then nine coordinates a triangle.

export interface Fragments {
  /** The rows of the rotation that turns the model as its thumbnail shows it. */
  upright: number[];
  /** In the file's axes, about the centroid, and scaled to fit a sphere of radius 1. */
  fragments: Float32Array[];
}

const MATRIX = 9;
const HEADER = MATRIX + 8;

export function encodeFragments({ upright, fragments }: Fragments): Uint8Array {
  const floats = new Float32Array(fragments.reduce((sum, { length }) => sum + length, HEADER));
  floats.set([...upright, ...fragments.map(({ length }) => length / 9)]);
  let end = HEADER;
  for (const corners of fragments) {
    floats.set(corners, end);
    end += corners.length;
  }
  return new Uint8Array(floats.buffer);
}

export function decodeFragments(data: ArrayBuffer): Fragments {
  const floats = new Float32Array(data);
  let end = HEADER;
  return {
    upright: [...floats.subarray(0, MATRIX)],
    fragments: [...floats.subarray(MATRIX, HEADER)].map((count) => floats.subarray(end, (end += 9 * count))),
  };
}
