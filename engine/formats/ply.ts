import { MeshBuilder } from './mesh-builder.js';
import { type PlyElement, type PlyProperty, readPlyHeader } from './ply-header.js';
import { BinaryValues, type PlyValues, TextValues } from './ply-values.js';
import { invalidFile, printable, type RawMesh } from './reader.js';
import { TextScanner } from './text-scanner.js';

/** What a property is used for. The coordinates are 0, 1 and 2. */
const FACE = 3;
const STRIPS = 4;
const UNUSED = 5;

/** Reads the Stanford polygon format, as text or as binary of either byte order. */
export function readPly(bytes: Buffer): RawMesh {
  const text = new TextScanner(bytes);
  const { format, elements } = readPlyHeader(text);
  const data = text.bytes.subarray(text.at);
  const values =
    format === 'ascii' ? new TextValues(text) : new BinaryValues(data, format === 'binary_little_endian');
  checkCounts(elements, values, data.length);

  const countOf = (name: string): number => elements.find((element) => element.name === name)?.count ?? 0;
  const mesh = new MeshBuilder(countOf('vertex'), countOf('face'));
  for (const element of elements) readElement(element, values, mesh);
  if (values.hasMore()) throw invalidFile('the file holds more data than its header claims');
  return mesh.finish();
}

function checkCounts(elements: PlyElement[], values: PlyValues, held: number): void {
  let needed = 0;
  for (const element of elements) {
    const { name, count, properties } = element;
    if (count === 0) continue;
    checkRoles(element);
    for (const { type, lengthType } of properties) needed += count * values.leastBytes(lengthType ?? type);
    if (needed > held) {
      throw invalidFile(
        `the file is truncated: its header claims ${count} ${printable(name)} elements, in ${held} bytes of data`,
      );
    }
  }
}

function roleOf(element: PlyElement, { name, lengthType }: PlyProperty): number {
  if (element.name === 'vertex' && !lengthType && /^[xyz]$/.test(name)) return 'xyz'.indexOf(name);
  if (!lengthType || !/^vertex_ind(ex|ices|exes)$/.test(name)) return UNUSED;
  return element.name === 'face' ? FACE : element.name === 'tristrips' ? STRIPS : UNUSED;
}

function checkRoles(element: PlyElement): void {
  const used = element.properties
    .map((property) => roleOf(element, property))
    .filter((role) => role < UNUSED);
  if (element.name === 'vertex' && used.sort().join() !== '0,1,2') {
    throw invalidFile('the vertex element must have the properties x, y and z, once each');
  }
  if (['face', 'tristrips'].includes(element.name) && used.length !== 1) {
    throw invalidFile(`the ${element.name} element must have one list named vertex_indices`);
  }
}

function readElement(element: PlyElement, values: PlyValues, mesh: MeshBuilder): void {
  const { properties } = element;
  if (properties.length === 0) return;
  const roles = properties.map((property) => roleOf(element, property));
  const isVertex = element.name === 'vertex';
  const point = new Float64Array(3);
  for (let item = 0; item < element.count; item++) {
    values.startItem(element, item);
    for (let i = 0; i < properties.length; i++) {
      const { type, lengthType } = properties[i];
      const role = roles[i];
      const length = lengthType ? whole(values.read(lengthType), 'the length of a list') : 1;
      if (role < FACE) point[role] = values.read(type);
      else if (role === UNUSED) values.skip(type, length);
      else if (role === STRIPS) readStrips(() => values.read(type), length, mesh);
      else {
        for (let k = 0; k < length; k++) mesh.addCorner(whole(values.read(type), 'a vertex number'));
        mesh.endFace();
      }
    }
    if (isVertex) mesh.addVertex(point[0], point[1], point[2]);
    values.endItem();
  }
}

/** In a list of triangle strips, -1 starts the next one. */
function readStrips(next: () => number, length: number, mesh: MeshBuilder): void {
  let [a, b] = [-1, -1];
  for (let i = 0; i < length; i++) {
    const c = next();
    if (c !== -1) whole(c, 'a vertex number');
    if (a >= 0 && b >= 0 && c >= 0) mesh.addTriangle(a, b, c);
    [a, b] = [b, c];
  }
}

function whole(value: number, what: string): number {
  if (value >>> 0 === value) return value;
  throw invalidFile(`${what} is ${value}; expected a whole number of at least 0`);
}
