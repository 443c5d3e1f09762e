import { MeshBuilder } from './mesh-builder.js';
import { checkNoGap, type RawMesh, unsupported } from './reader.js';
import { endsWord, LOWER_CASE, TextScanner } from './text-scanner.js';

const [A, F, V, Z, MINUS, PLUS, SLASH, BACKSLASH] = Buffer.from('afvz-+/\\');

const isLetter = (byte: number): boolean => (byte | LOWER_CASE) >= A && (byte | LOWER_CASE) <= Z;

/** Reads the vertices and faces of a Wavefront OBJ file. Materials are never opened. */
export function readObj(bytes: Buffer): RawMesh {
  const text = new TextScanner(bytes);
  checkNoGap(text.bytes, 256);
  const mesh = new MeshBuilder();
  while (text.seekWord()) {
    const first = text.byteAt(text.at);
    if (!isLetter(first)) throw text.unexpected('an OBJ statement, such as "v" or "f"');
    const keyword = isLetter(text.byteAt(text.at + 1)) ? 0 : first | LOWER_CASE;
    if (keyword === V) {
      text.at++;
      mesh.addVertex(text.number(), text.number(), text.number());
      // A weight or a colour may follow. A word here is a statement that lost its line break.
      while (text.hasWord()) text.number();
    } else if (keyword === F || (text.byteAt(text.at + 2) <= 32 && text.take('fo'))) {
      if (keyword === F) text.at++;
      readFace(text, mesh);
    } else if (text.take('surf') && text.byteAt(text.at) <= 32) {
      throw unsupported('free-form OBJ surfaces are not supported; export the model as polygons');
    } else {
      skipStatement(text);
    }
  }
  return mesh.finish(1);
}

function readFace(text: TextScanner, mesh: MeshBuilder): void {
  while (text.hasWord()) {
    const start = text.at;
    const sign = text.byteAt(start);
    if (sign === MINUS || sign === PLUS) text.at++;
    const number = endsWord(text.byteAt(text.at)) ? 0 : text.digits();
    const vertex = sign === MINUS ? mesh.vertices - number : number - 1;
    const next = text.byteAt(text.at);
    if (number < 1 || vertex < 0 || !(next === SLASH || endsWord(next))) {
      text.at = start;
      throw text.unexpected(`a vertex number from 1 up, or from -1 down to -${mesh.vertices}`);
    }
    if (next === SLASH) text.skipWord();
    mesh.addCorner(vertex);
  }
  if (mesh.endFace() < 3 && text.at >= text.bytes.length) throw text.unexpected('a face of three corners');
}

/** A path may end in a backslash too, so one joins lines here only if no statement follows it. */
function skipStatement(text: TextScanner): void {
  for (;;) {
    text.skipLine();
    let last = text.at - 1;
    while (text.bytes[last] <= 32) last--;
    if (text.bytes[last] !== BACKSLASH || !text.seekWord() || isLetter(text.byteAt(text.at))) return;
  }
}
