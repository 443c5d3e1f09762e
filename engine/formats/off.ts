import { MeshBuilder } from './mesh-builder.js';
import { invalidFile, type RawMesh, unsupported } from './reader.js';
import { TextScanner } from './text-scanner.js';

/** The prefixes announce texture coordinates, colours and normals, which follow x, y and z on each line. */
const KEYWORD = /^(?:ST|[CN])*(4?n?)OFF/i;
const VERTEX = 'a vertex number';

/** Reads Geomview's Object File Format. */
export function readOff(bytes: Buffer): RawMesh {
  const text = new TextScanner(bytes);
  skipKeyword(text);
  const vertices = text.count('the number of vertices');
  const faces = text.count('the number of faces');
  const edges = text.hasWord() ? text.count('the number of edges') : 0;
  if (text.hasWord()) throw text.unexpected('the end of the line');
  // The shortest lines are "0 0 0" and "0".
  if (6 * vertices + 2 * faces > text.bytes.length) {
    throw invalidFile(
      `the file is truncated: its header claims ${vertices} vertices and ${faces} faces, in ${bytes.length} bytes`,
    );
  }

  const mesh = new MeshBuilder(vertices, faces);
  readVertices(text, mesh, vertices);
  readFaces(text, mesh, faces);
  // A list of edges may follow. Anything else means that the counts are wrong.
  for (let i = 0; text.hasMore(); i++) {
    const start = text.at;
    if (i >= edges || (text.word() && text.word() && text.word() && text.hasWord())) {
      text.at = start;
      throw text.unexpected(`the end of the file, after the ${faces} faces that the header claims`);
    }
  }
  return mesh.finish();
}

/** The keyword is optional, and ModelNet's files have the counts joined to it. */
function skipKeyword(text: TextScanner): void {
  text.seekWord();
  const start = text.at;
  const word = text.word();
  const keyword = KEYWORD.exec(word);
  text.at = start + (keyword?.[0].length ?? 0);
  if (!keyword && !/^\d+$/.test(word)) throw text.unexpected('the keyword OFF');
  if (keyword?.[1]) throw unsupported(`${keyword[0]} is not supported; expected three-dimensional OFF`);
  text.seekWord();
  if (text.take('binary')) throw unsupported('binary OFF is not supported; expected text');
}

function readVertices(text: TextScanner, mesh: MeshBuilder, count: number): void {
  for (let i = 0; i < count; i++) {
    if (!text.seekWord()) throw text.unexpected(`${count} vertices, but it ends after ${i}`);
    mesh.addVertex(text.number(), text.number(), text.number());
    text.skipLine();
  }
}

function readFaces(text: TextScanner, mesh: MeshBuilder, count: number): void {
  for (let i = 0; i < count; i++) {
    if (!text.seekWord()) throw text.unexpected(`${count} faces, but it ends after ${i}`);
    const corners = text.count('a number of corners');
    if (corners === 3) mesh.addTriangle(text.count(VERTEX), text.count(VERTEX), text.count(VERTEX));
    else {
      for (let k = 0; k < corners; k++) mesh.addCorner(text.count(VERTEX));
      mesh.endFace();
    }
    text.skipLine();
  }
}
