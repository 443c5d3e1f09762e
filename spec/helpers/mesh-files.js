import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';

/** The values in rows of three. */
export const triples = (values) =>
  Array.from({ length: values.length / 3 }, (_, i) => [values[3 * i], values[3 * i + 1], values[3 * i + 2]]);

const lines = (...parts) => Buffer.from(`${parts.flat().join('\n')}\n`);
const rows = (prefix, values) => triples(values).map((row) => prefix + row.join(' '));

function facets({ positions, indices }) {
  const points = triples(positions);
  return triples(indices).map((face) => face.map((vertex) => points[vertex]));
}

export const toOff = ({ positions, indices }) =>
  lines('OFF', `${positions.length / 3} ${indices.length / 3} 0`, rows('', positions), rows('3 ', indices));

export const toObj = ({ positions, indices }) =>
  lines(
    rows('v ', positions),
    rows(
      'f ',
      Array.from(indices, (vertex) => vertex + 1),
    ),
  );

/** Binary STL, which rounds to 32-bit floats. */
export function toStl({ positions, indices }) {
  const bytes = Buffer.alloc(84 + (50 * indices.length) / 3);
  bytes.writeUInt32LE(indices.length / 3, 80);
  indices.forEach((vertex, i) => {
    const at = 96 + 50 * Math.floor(i / 3) + 12 * (i % 3);
    for (let axis = 0; axis < 3; axis++) bytes.writeFloatLE(positions[3 * vertex + axis], at + 4 * axis);
  });
  return bytes;
}

export function toTextStl(mesh) {
  const facet = (corners) => [
    'facet normal 0 0 0',
    'outer loop',
    ...rows('vertex ', corners.flat()),
    'endloop',
    'endfacet',
  ];
  return lines('solid part', facets(mesh).flatMap(facet), 'endsolid part');
}

/** `format` is ascii, binary_little_endian or binary_big_endian. */
export function toPly({ positions, indices }, format = 'binary_little_endian') {
  const header = [
    'ply',
    `format ${format} 1.0`,
    `element vertex ${positions.length / 3}`,
    ...['x', 'y', 'z'].map((axis) => `property double ${axis}`),
    `element face ${indices.length / 3}`,
    'property list uchar int vertex_indices',
    'end_header',
  ];
  if (format === 'ascii') return lines(header, rows('', positions), rows('3 ', indices));
  const order = format === 'binary_little_endian' ? 'LE' : 'BE';
  const points = Buffer.alloc(8 * positions.length);
  positions.forEach((value, i) => points[`writeDouble${order}`](value, 8 * i));
  const faces = Buffer.alloc((13 * indices.length) / 3, 3);
  indices.forEach((vertex, i) => faces[`writeInt32${order}`](vertex, 4 * i + Math.floor(i / 3) + 1));
  return Buffer.concat([lines(header), points, faces]);
}

const WRITERS = { '.off': toOff, '.obj': toObj, '.stl': toStl, '.ply': toPly };

/** The mesh as a file of the format that the extension of `name` gives. */
export const meshBytes = (mesh, name) => WRITERS[extname(name).toLowerCase()](mesh);

/** Writes the mesh to `path`, making its folder, and gives the path. */
export function writeMesh(path, mesh) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, meshBytes(mesh, path));
  return path;
}
