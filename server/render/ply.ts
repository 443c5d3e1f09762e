import type { Mesh } from '../../index/index.js';

const VERTEX_BYTES = 24;
const FACE_BYTES = 13;

/** A binary PLY file. It keeps double precision, which STL would lose on a part far from the origin. */
export function encodePly({ positions, indices, unit }: Mesh): Buffer {
  const numbers = new Int32Array(positions.length / 3).fill(-1);
  let vertices = 0;
  for (const vertex of indices) if (numbers[vertex] < 0) numbers[vertex] = vertices++;
  const faces = indices.length / 3;

  const header = [
    'ply',
    'format binary_little_endian 1.0',
    `comment unit ${unit ?? 'unknown'}`,
    `element vertex ${vertices}`,
    ...['x', 'y', 'z'].map((axis) => `property double ${axis}`),
    `element face ${faces}`,
    'property list uchar uint vertex_indices',
    'end_header\n',
  ].join('\n');
  const file = Buffer.alloc(header.length + VERTEX_BYTES * vertices + FACE_BYTES * faces);
  file.write(header);

  numbers.forEach((number, vertex) => {
    for (let axis = 0; number >= 0 && axis < 3; axis++) {
      file.writeDoubleLE(positions[3 * vertex + axis], header.length + VERTEX_BYTES * number + 8 * axis);
    }
  });
  let at = header.length + VERTEX_BYTES * vertices;
  indices.forEach((vertex, corner) => {
    if (corner % 3 === 0) at = file.writeUInt8(3, at);
    at = file.writeUInt32LE(numbers[vertex], at);
  });
  return file;
}
