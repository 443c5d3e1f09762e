import { checkLimit } from './limits.js';
import { MeshBuilder } from './mesh-builder.js';
import { checkNoGap, invalidFile, isPadding, type RawMesh, viewOf } from './reader.js';
import { TextScanner } from './text-scanner.js';

const HEADER_BYTES = 84;
const FACET_BYTES = 50;

/** Reads text or binary STL. The first word does not tell them apart: binary headers often say "solid". */
export function readStl(bytes: Buffer): RawMesh {
  const fitsBinary = bytes.length >= HEADER_BYTES && bytes.length === sizeOf(bytes.readUInt32LE(80));
  if (fitsBinary) return readBinary(bytes);
  const start = bytes.subarray(0, 2048);
  const isText = !start.includes(0) || /vertex\s/i.test(start.toString('latin1', HEADER_BYTES));
  return isText ? readText(new TextScanner(bytes)) : readBinary(bytes);
}

const sizeOf = (facets: number): number => HEADER_BYTES + FACET_BYTES * facets;

function readBinary(bytes: Buffer): RawMesh {
  const facets = countFacets(bytes);
  checkLimit('triangles', facets);
  checkNoGap(bytes.subarray(0, sizeOf(facets)), 4096);
  const view = viewOf(bytes);
  const positions = new Float64Array(9 * facets);
  for (let facet = 0; facet < facets; facet++) {
    const corners = sizeOf(facet) + 12;
    for (let i = 0; i < 9; i++) positions[9 * facet + i] = view.getFloat32(corners + 4 * i, true);
  }
  const indices = new Uint32Array(3 * facets);
  for (let i = 0; i < indices.length; i++) indices[i] = i;
  return { positions, indices };
}

function countFacets(bytes: Buffer): number {
  if (bytes.length < HEADER_BYTES) {
    throw invalidFile(`the file is truncated: it has ${bytes.length} bytes; a binary STL header takes 84`);
  }
  const claimed = bytes.readUInt32LE(80);
  const held = (bytes.length - HEADER_BYTES) / FACET_BYTES;
  const counts = `its header claims ${claimed} triangles, and it holds ${Math.floor(held)}`;
  if (claimed > held) throw invalidFile(`the file is truncated: ${counts}`);
  // An exporter that writes to a stream cannot go back to fill in the count.
  if (claimed === 0 && Number.isInteger(held)) return held;

  const rest = bytes.subarray(sizeOf(claimed));
  if (rest.length > 0 && rest.length === convertedLineEnds(bytes)) {
    throw invalidFile('the binary data is damaged: its line feeds were changed to CRLF, as if it were text');
  }
  const isNote = (): boolean => rest.every((byte) => byte >= 9 && byte < 127);
  if (rest.length < FACET_BYTES || isPadding(rest) || isNote()) return claimed;
  throw invalidFile(`the file is longer than it says: ${counts}`);
}

/** The number of line feeds, if each one follows a carriage return, and otherwise 0. */
function convertedLineEnds(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1), count++) {
    if (bytes[at - 1] !== 13) return 0;
  }
  return count;
}

function readText(text: TextScanner): RawMesh {
  const mesh = new MeshBuilder();
  do {
    expect(text, 'solid');
    skipName(text, /\s(facet\s+normal|endsolid)\s/i);
    if (text.seekWord() && text.take('color')) text.skipLine();
    while (text.seekWord() && text.take('facet')) readFacet(text, mesh);
    if (!takeEnd(text, 'solid')) throw text.unexpected('"facet" or "endsolid"');
    skipName(text, /\ssolid\s.*facet\s+normal\s/i);
  } while (text.hasMore());
  return mesh.finish();
}

/** A name runs to the end of its line, unless the file has no line breaks and `next` is found on it. */
function skipName(text: TextScanner, next: RegExp): void {
  const start = text.at;
  const found = next.exec(text.bytes.toString('latin1', start, start + 512).split(/[\r\n]/, 1)[0]);
  if (found) text.at += found.index;
  else text.skipLine();
}

function readFacet(text: TextScanner, mesh: MeshBuilder): void {
  // Normals are not needed, and exporters leave them out or write "-1.#IND" for them.
  while (text.seekWord() && !text.take('outer')) {
    const start = text.at;
    if (text.byteAt(start) <= 32 || text.take('vertex') || text.take('end')) {
      text.at = start;
      throw text.unexpected('"outer loop"');
    }
    while (text.byteAt(text.at) > 32) text.at++;
  }
  expect(text, 'loop');
  while (text.seekWord() && text.take('vertex')) {
    mesh.addCorner(mesh.vertices);
    mesh.addVertex(text.number(), text.number(), text.number());
  }
  if (mesh.endFace() < 3) throw text.unexpected('"vertex"');
  if (!takeEnd(text, 'loop')) throw text.unexpected('"endloop"');
  if (!takeEnd(text, 'facet')) throw text.unexpected('"endfacet"');
}

function expect(text: TextScanner, keyword: string): void {
  if (!text.seekWord() || !text.take(keyword)) throw text.unexpected(`"${keyword}"`);
}

/** Takes "endloop" or "end loop", and their like. */
function takeEnd(text: TextScanner, block: string): boolean {
  text.seekWord();
  const start = text.at;
  if (text.take('end') && text.hasWord() && text.take(block)) return true;
  text.at = start;
  return false;
}
