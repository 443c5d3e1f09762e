import { checkLimit } from './limits.js';
import { tessellate } from './open-cascade.js';
import { invalidFile, type RawMesh, unsupported } from './reader.js';

/** The last record counts the records of the start, global, directory and parameter sections. */
const TERMINATOR = /^S[ \d]{7}G([ \d]{7})D([ \d]{7})P([ \d]{7})/;
/** Each record has its section's letter in this column. */
const SECTION = 72;
/** A parameter record names its entity after these columns. */
const DATA_COLUMNS = 64;
/** Curves, surfaces and topology hold only numbers. */
const NUMERIC_TYPE = /^\s*(1[0-2]\d|14[0-4]|186|19\d|5\d\d)\s*,/;
const EXTERNAL_REFERENCE = 416;

/** Reads an IGES file in its usual form, of 80-column records. */
export async function readIges(file: Buffer): Promise<RawMesh> {
  checkLimit('documentBytes', file.length);
  const records = recordsOf(file);
  const section = (letter: string): string[] => records.filter((record) => record[SECTION] === letter);
  if (section('S').length + section('G').length === 0) {
    throw invalidFile('the file is not IGES; expected records of 80 columns, with S or G in column 73');
  }
  const counts = TERMINATOR.exec(section('T')[0] ?? '');
  if (!counts) throw invalidFile('the file is truncated; expected a last record with T in column 73');
  const directory = section('D');
  const parameters = section('P');
  const claimed = Number(counts[1]) + Number(counts[2]) + Number(counts[3]);
  const held = section('G').length + directory.length + parameters.length;
  if (held < claimed)
    throw invalidFile(`the file is damaged: it claims ${claimed} records, and holds ${held}`);
  if (directory.some((record) => Number(record.slice(0, 8)) === EXTERNAL_REFERENCE)) {
    throw unsupported('the IGES assembly refers to other files for its parts; export it as one file');
  }
  checkEntities(directory, parameters);
  checkNumbers(parameters);
  // Columns count, so each character goes to the library as one byte.
  const lines = records.filter((record) => record.length > SECTION);
  return tessellate('ReadIgesFile', Buffer.from(`${lines.join('\n').replace(/[^\n -~]/g, '?')}\n`), 0);
}

/** Exporters count columns in bytes, and an editor that saves the file again counts them in characters. */
function recordsOf(bytes: Buffer): string[] {
  const lines = bytes
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split(/[\r\n]+/);
  return lines.flatMap((line) => {
    const columns = line.trimEnd().length % 80 === 0 ? line : Buffer.from(line, 'latin1').toString();
    return columns.match(/.{1,80}/gs) ?? [];
  });
}

/** The library passes over an entity that it cannot parse, which gives another shape. */
function checkEntities(directory: string[], parameters: string[]): void {
  const field = (record: string, index: number): number => Number(record.slice(8 * index, 8 * index + 8));
  for (let i = 0; i < directory.length; i += 2) {
    const type = field(directory[i], 0);
    // Type 0 is an entity that was deleted.
    if (type === 0 || type === parseInt(parameters[field(directory[i], 1) - 1])) continue;
    throw invalidFile(`the file is damaged: directory record ${i + 1} does not match its parameters`);
  }
}

function checkNumbers(parameters: string[]): void {
  let entity = '';
  let isNumeric = false;
  parameters.forEach((record, i) => {
    const owner = record.slice(DATA_COLUMNS, SECTION);
    if (owner !== entity) isNumeric = NUMERIC_TYPE.test(record);
    entity = owner;
    const [data, comment] = record.slice(0, DATA_COLUMNS).split(';');
    if (isNumeric && /[a-cf-z]/i.test(data)) {
      throw invalidFile(`the file is damaged: parameter record ${i + 1} has letters; expected numbers`);
    }
    isNumeric &&= comment === undefined;
  });
}
