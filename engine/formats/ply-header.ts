import { quote } from './reader.js';
import type { TextScanner } from './text-scanner.js';

export interface PlyType {
  bytes: number;
  read: (view: DataView, at: number, littleEndian: boolean) => number;
}

export interface PlyProperty {
  name: string;
  type: PlyType;
  /** Set for a list: the type of its length. */
  lengthType?: PlyType;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  format: string;
  elements: PlyElement[];
}

const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

const TYPES: [names: string[], type: PlyType][] = [
  [['char', 'int8'], { bytes: 1, read: (view, at) => view.getInt8(at) }],
  [['uchar', 'uint8'], { bytes: 1, read: (view, at) => view.getUint8(at) }],
  [['short', 'int16'], { bytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  [['ushort', 'uint16'], { bytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  [['int', 'int32'], { bytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  [['uint', 'uint32'], { bytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  [['int64'], { bytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) }],
  [['uint64'], { bytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) }],
  [['float', 'float32'], { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) }],
  [['double', 'float64'], { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
];

/** Reads the header, and leaves the scanner at the first byte of the data. */
export function readPlyHeader(text: TextScanner): PlyHeader {
  if (!text.seekWord() || !text.take('ply')) throw text.unexpected('the keyword "ply"');
  text.skipLine();
  const endsLinesWithCr = text.byteAt(text.at) === 13 && text.byteAt(text.at + 1) > 13;
  const elements: PlyElement[] = [];
  let format = '';
  for (;;) {
    if (!text.seekWord() || text.byteAt(text.at) < 32) throw text.unexpected('"end_header"');
    const keyword = lowerWord(text);
    if (keyword === 'format') format = lowerWord(text);
    else if (keyword === 'element') {
      elements.push({ name: lowerWord(text), count: text.count('a number of elements'), properties: [] });
    } else if (keyword === 'property') {
      const element = elements.at(-1);
      if (!element) throw text.error('found a property before any element');
      element.properties.push(readProperty(text));
    } else if (/^(element|property)/.test(keyword)) {
      throw text.error(`found ${quote(keyword)}; expected a keyword, then a plain space`);
    }
    // Every other line is a comment: old exporters leave out the keyword.
    text.skipLine();
    if (keyword === 'end_header') break;
  }
  if (!FORMATS.includes(format)) {
    throw text.error(`the format is ${quote(format)}; expected one of ${FORMATS.join(', ')}`);
  }
  // Exactly one line end, since binary data may itself begin with a line feed.
  text.at += !endsLinesWithCr && text.byteAt(text.at) === 13 && text.byteAt(text.at + 1) === 10 ? 2 : 1;
  return { format, elements };
}

const lowerWord = (text: TextScanner): string => text.word().toLowerCase();

function readProperty(text: TextScanner): PlyProperty {
  text.hasWord();
  const lengthType = text.take('list') ? readType(text) : undefined;
  return { type: readType(text), name: lowerWord(text), lengthType };
}

function readType(text: TextScanner): PlyType {
  const name = lowerWord(text);
  const found = TYPES.find(([names]) => names.includes(name));
  if (!found) throw text.error(`found the type ${quote(name)}; expected one such as float, int or uchar`);
  return found[1];
}
