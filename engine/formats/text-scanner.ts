import type { OctomatchError } from '../errors.js';
import { invalidFile, isPadding, quote } from './reader.js';

const LF = 10;
const CR = 13;
const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const BACKSLASH = 92;
const LOWER_E = 101;
/** Set in a letter's code, this bit makes it lower case. */
export const LOWER_CASE = 32;

/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(nan|inf|1\.#)/i;
/** A comma that cannot be grouping thousands. */
const DECIMAL_COMMA = /\s[+-]?(0,\d|\d+,(\d{1,2}|\d{4,})(\s|e)|\d{4,},\d)/i;
const LONGEST_WORD = 1000;

const isBlank = (byte: number): boolean => byte === SPACE || byte === 9 || byte === 11 || byte === 12;
export const endsWord = (byte: number): boolean => byte <= SPACE || byte === HASH || byte === BACKSLASH;

/**
 * Reads words and numbers straight from bytes, since a large model does not fit in one string. Lines end in
 * LF, CRLF or CR, `#` starts a comment, and a backslash at the end of a line joins the next one to it.
 */
export class TextScanner {
  readonly bytes: Buffer;
  at: number = 0;
  private hasDecimalCommas: boolean = false;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** The byte at `at`. The end of the file reads as the end of a line. */
  byteAt(at: number): number {
    return at < this.bytes.length ? this.bytes[at] : LF;
  }

  /** Moves to the next word of this line, and tells whether there is one. */
  hasWord(): boolean {
    let at = this.at;
    let byte = this.byteAt(at);
    while (isBlank(byte)) byte = this.byteAt(++at);
    this.at = at;
    if (byte === BACKSLASH) return this.joinLines();
    return byte !== LF && byte !== CR && byte !== HASH;
  }

  /** Moves to the next word on any line, and tells whether there is one. */
  seekWord(): boolean {
    const { bytes } = this;
    while (this.at < bytes.length) {
      const byte = bytes[this.at];
      if (byte === HASH) this.skipLine();
      else if (byte > SPACE && byte < 0xef) return true;
      else if (byte === LF || byte === CR || isBlank(byte)) this.at++;
      // A byte order mark stands in mid-file where files were joined.
      else if (byte === 0xef && this.byteAt(this.at + 1) === 0xbb) this.at += 3;
      // Control-Z ends a DOS text file. Zeros do not: an unfinished download leaves them.
      else return byte !== 0x1a || !isPadding(bytes.subarray(this.at));
    }
    return false;
  }

  /** Moves to the end of this line. */
  skipLine(): void {
    let at = this.at;
    for (let byte = this.byteAt(at); byte !== LF && byte !== CR;) byte = this.byteAt(++at);
    this.at = at;
  }

  /** Moves to the end of this word. */
  skipWord(): void {
    let at = this.at;
    while (!endsWord(this.byteAt(at))) at++;
    this.at = at;
  }

  /** Takes `keyword` if it comes next, in any letter case. It is given in lower case. */
  take(keyword: string): boolean {
    const { at } = this;
    for (let i = 0; i < keyword.length; i++) {
      if ((this.byteAt(at + i) | LOWER_CASE) !== keyword.charCodeAt(i)) return false;
    }
    this.at = at + keyword.length;
    return true;
  }

  /** The next word of this line, or '' at its end. For headers: it makes a string. */
  word(): string {
    if (!this.hasWord()) return '';
    const word = this.peek();
    this.skipWord();
    return word;
  }

  /** The next number of this line, correctly rounded. */
  number(): number {
    if (!this.hasWord()) throw this.unexpected('a number');
    let at = this.at;
    let byte = this.byteAt(at);
    const sign = byte === MINUS ? -1 : 1;
    if (byte === MINUS || byte === PLUS) byte = this.byteAt(++at);

    const first = at;
    let mantissa = 0;
    for (; (byte - ZERO) >>> 0 < 10; byte = this.byteAt(++at)) mantissa = mantissa * 10 + (byte - ZERO);
    let digits = at - first;
    let exponent = 0;
    if (byte === POINT) {
      const fraction = ++at;
      for (byte = this.byteAt(at); (byte - ZERO) >>> 0 < 10; byte = this.byteAt(++at)) {
        mantissa = mantissa * 10 + (byte - ZERO);
      }
      exponent = fraction - at;
      digits -= exponent;
    }
    if ((byte | LOWER_CASE) === LOWER_E) {
      byte = this.byteAt(++at);
      const direction = byte === MINUS ? -1 : 1;
      if (byte === MINUS || byte === PLUS) byte = this.byteAt(++at);
      const start = at;
      let power = 0;
      for (; (byte - ZERO) >>> 0 < 10; byte = this.byteAt(++at)) power = power * 10 + (byte - ZERO);
      if (at === start) return this.rareNumber();
      exponent += direction * power;
    }
    if (digits === 0 || !endsWord(byte) || mantissa >= 2 ** 53 || exponent < -22 || exponent > 22) {
      return this.rareNumber();
    }
    // Both operands are exact, so the one rounding is the right one (Clinger, 1990).
    this.at = at;
    return sign * (exponent < 0 ? mantissa / POWERS[-exponent] : mantissa * POWERS[exponent]);
  }

  /** The digits that come next, as a number; 0 if there are none. */
  digits(): number {
    let at = this.at;
    let value = 0;
    for (let byte = this.byteAt(at); (byte - ZERO) >>> 0 < 10; byte = this.byteAt(++at)) {
      value = value * 10 + (byte - ZERO);
    }
    this.at = at;
    return value;
  }

  /** The next number of this line, which must be whole and not negative. */
  count(what: string): number {
    if (!this.hasWord()) throw this.unexpected(what);
    const start = this.at;
    let value = this.digits();
    if (this.at > start && endsWord(this.byteAt(this.at))) return value;
    // Array libraries write whole numbers as 3.0 or 3.000e+00.
    this.at = start;
    value = DECIMAL.test(this.peek()) ? Number(this.peek()) : NaN;
    if (!Number.isInteger(value) || value < 0) throw this.unexpected(what);
    this.skipWord();
    return value;
  }

  /** An error for this place. Lines are counted only now, so that reading need not. */
  error(cause: string): OctomatchError {
    let line = 1;
    for (let i = 0; i < this.at; i++) {
      if (this.bytes[i] === LF || (this.bytes[i] === CR && this.bytes[i + 1] !== LF)) line++;
    }
    return invalidFile(`line ${line}: ${cause}`);
  }

  unexpected(expected: string): OctomatchError {
    if (isPadding(this.bytes.subarray(this.at))) {
      return this.error(`the file is truncated; expected ${expected}`);
    }
    const found = this.hasWord() ? quote(this.peek()) : 'the end of the line';
    return this.error(`found ${found}; expected ${expected}`);
  }

  private peek(): string {
    return this.bytes.toString('utf8', this.at, this.wordEnd());
  }

  private wordEnd(): number {
    let end = this.at + 1;
    while (end - this.at < LONGEST_WORD && !endsWord(this.byteAt(end))) end++;
    return end;
  }

  private joinLines(): boolean {
    while (this.byteAt(this.at) === BACKSLASH) {
      let at = this.at + 1;
      while (isBlank(this.byteAt(at))) at++;
      if (this.byteAt(at) !== LF && this.byteAt(at) !== CR) return true;
      while (this.byteAt(at) === CR) at++;
      if (this.byteAt(at) === LF) at++;
      while (isBlank(this.byteAt(at))) at++;
      this.at = at;
    }
    return this.hasWord();
  }

  private rareNumber(): number {
    let word = this.peek();
    if (NOT_FINITE.test(word)) {
      // Scanners mark unused vertices so. One that a face uses is refused with the mesh.
      while (this.byteAt(this.at) > SPACE) this.at++;
      return NaN;
    }
    if (word.includes(',') && DECIMAL.test(word.replace(',', '.'))) {
      this.hasDecimalCommas ||= DECIMAL_COMMA.test(this.bytes.toString('latin1', 0, this.at + 65536));
      if (!this.hasDecimalCommas) {
        throw this.error(`the comma in ${quote(word)} may mark decimals or thousands; write a decimal point`);
      }
      word = word.replace(',', '.');
    }
    if (word.length >= LONGEST_WORD || !DECIMAL.test(word)) throw this.unexpected('a number');
    this.skipWord();
    return Number(word);
  }
}

/** Text as the scanner reads it. Windows tools save UTF-16, and say so in the first two bytes. */
export function utf8Of(bytes: Buffer): Buffer {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
}
