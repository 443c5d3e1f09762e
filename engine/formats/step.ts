import { checkAssembly } from './assembly.js';
import { checkLimit } from './limits.js';
import { tessellate } from './open-cascade.js';
import { invalidFile, quote, type RawMesh, unsupported } from './reader.js';

const START = 'ISO-10303-21';
/** After three names come the assembly and its component. */
const USAGE =
  /NEXT_ASSEMBLY_USAGE_OCCURRENCE\s*\((?:\s*(?:'[^']*'(?:'[^']*')*|\$)\s*,){3}\s*#(\d+)\s*,\s*#(\d+)/g;
const DOCUMENT = /(?:DOCUMENT_FILE|EXTERNAL_IDENTIFICATION_ASSIGNMENT)\s*\(\s*'([^']*)'/g;
const MODEL_FILE = /\.(ste?p|stpz|p21|ige?s|jt|catpart|sldprt|prt|ipt|x_t)$/i;
const STRING_OR_COMMENT = /'[^']*'|\/\*.*?(\*\/|$)/gs;
/** Entities that the shape is built from. Sound exports do have loose ends in their styles and notes. */
const SHAPING =
  /(BREP|SHELL|FACE|BOUND|LOOP|EDGE|VERTEX_POINT|CURVE|KNOTS|PLANE|LINE|CIRCLE|ELLIPSE|VECTOR|PLACEMENT_[23]D|TRANSFORMATION|UNIT|UNIT_ASSIGNED_CONTEXT)\s*\(/;

/** Reads a STEP exchange file (ISO 10303-21). */
export async function readStep(bytes: Buffer): Promise<RawMesh> {
  checkLimit('documentBytes', bytes.length);
  const text = bytes.toString('latin1');
  const start = text.indexOf(START);
  const end = text.lastIndexOf(`END-${START}`);
  if (start < 0) {
    throw invalidFile(`the file begins with ${quote(text)}; expected "${START}"`);
  }
  if (end < 0) throw invalidFile(`the file is truncated; expected "END-${START}" at its end`);

  const faces = text.match(/\b(ADVANCED_FACE|FACE_SURFACE)\s*\(/g)?.length ?? 0;
  const usages = Array.from(text.matchAll(USAGE), ([, assembly, component]) => ({ assembly, component }));
  checkAssembly(usages);
  const documents = Array.from(text.matchAll(DOCUMENT), ([, name]) => name);
  const external = documents.find((name) => MODEL_FILE.test(name));
  if (external && usages.length > 0) {
    throw unsupported(
      `the STEP assembly refers to other files for its parts, such as ${quote(external)}; export it as one file`,
    );
  }
  checkEntities(text);
  return tessellate('ReadStepFile', bytes.subarray(start), faces);
}

/** The library builds what it can around a missing or broken entity, which gives another shape. */
function checkEntities(text: string): void {
  // A line may break anywhere, even inside a number.
  const code = text.replace(STRING_OR_COMMENT, '').replace(/[\r\n]/g, '');
  // Exporters write #0 for "none".
  const defined = new Set([0]);
  for (const [, id] of code.matchAll(/#(\d+)\s*=/g)) defined.add(Number(id));
  for (const [, owner, entity] of code.matchAll(/(#\d+)\s*=([^;]*)/g)) {
    if (!SHAPING.test(entity)) continue;
    if (entity.includes('=') || entity.split('(').length !== entity.split(')').length) {
      throw invalidFile(`the file is damaged: entity ${owner} is incomplete`);
    }
    for (const [name, id] of entity.matchAll(/#(\d+)/g)) {
      if (!defined.has(Number(id)))
        throw invalidFile(`the file is damaged: it uses entity ${name}, and lacks it`);
    }
  }
}
