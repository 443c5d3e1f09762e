import type { OctomatchError } from '../errors.js';
import { longDecimal, scaleByTen } from './decimal.js';
import { invalidFile, isPadding, quote } from './reader.js';

const TAB = 9;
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

/** This many digits always fit in a 32-bit integer, which is much faster to build than a double. */
const INT32_DIGITS = 9;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^[+-]?(nan|inf|1\.#[iqs])/i;
/** A comma that cannot be grouping thousands. */
const DECIMAL_COMMA = /\s[+-]?(0,\d|\d+,(\d{1,2}|\d{4,})(\s|e)|\d{4,},\d)/i;
const LONGEST_WORD = 1000;

const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 < 10;
const isBlank = (byte: number): boolean => byte === SPACE || byte === TAB || byte === 11 || byte === 12;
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
      // Control-Z ends a DOS file, and a zero ends a C string. A run of zeros is an unfinished download.
      else return (byte !== 0x1a && bytes.length - this.at > 4) || !isPadding(bytes.subarray(this.at));
    }
    return false;
  }

  /** Whether more than padding is left. For formats that know where their data ends. */
  hasMore(): boolean {
    return this.seekWord() && !isPadding(this.bytes.subarray(this.at));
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
    const { at, bytes } = this;
    for (let i = 0; i < keyword.length; i++) {
      if ((bytes[at + i] | LOWER_CASE) !== keyword.charCodeAt(i)) return false;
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
    const { bytes } = this;
    let { at } = this;
    // Past the end, "| 0" gives 0, which ends every loop here without a test of its own.
    let byte = bytes[at] | 0;
    while (byte === SPACE || byte === TAB) byte = bytes[++at] | 0;
    const sign = byte === MINUS ? -1 : 1;
    if (byte === MINUS || byte === PLUS) byte = bytes[++at] | 0;

    const start = at;
    let mantissa = 0;
    for (; isDigit(byte); byte = bytes[++at] | 0) mantissa = (mantissa * 10 + byte - ZERO) | 0;
    let digits = at - start;
    let exponent = 0;
    if (byte === POINT) {
      const fraction = ++at;
      for (byte = bytes[at] | 0; isDigit(byte); byte = bytes[++at] | 0)
        mantissa = (mantissa * 10 + byte - ZERO) | 0;
      exponent = fraction - at;
      digits -= exponent;
    }
    const end = at;
    if ((byte | LOWER_CASE) === LOWER_E) {
      byte = bytes[++at] | 0;
      const direction = byte === MINUS ? -1 : 1;
      if (byte === MINUS || byte === PLUS) byte = bytes[++at] | 0;
      if (!isDigit(byte)) return this.rareNumber();
      let power = 0;
      for (; isDigit(byte) && power < 1000; byte = bytes[++at] | 0) power = power * 10 + byte - ZERO;
      exponent += direction * power;
    }
    if (digits === 0 || byte > SPACE) return this.rareNumber();
    const value =
      digits <= INT32_DIGITS ? scaleByTen(mantissa, exponent) : longDecimal(bytes, start, end, exponent);
    if (Number.isNaN(value)) return this.rareNumber();
    this.at = at;
    return sign * value;
  }

  /** The digits that come next, after any blanks, as a number. Gives -1 if there are none, or too many. */
  digits(): number {
    const { bytes } = this;
    let { at } = this;
    let byte = bytes[at] | 0;
    while (byte === SPACE || byte === TAB) byte = bytes[++at] | 0;
    const start = at;
    let value = 0;
    for (; isDigit(byte); byte = bytes[++at] | 0) value = (value * 10 + byte - ZERO) | 0;
    this.at = at;
    return at === start || at - start > INT32_DIGITS ? -1 : value;
  }

  /** The next number of this line, which must be whole and not negative. */
  count(what: string): number {
    const start = this.at;
    const value = this.digits();
    if (value >= 0 && endsWord(this.bytes[this.at] | 0)) return value;
    this.at = start;
    return this.rareCount(what);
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
    const endsInWord = this.at > 0 && this.wordEnd() >= this.bytes.length;
    if (endsInWord || isPadding(this.bytes.subarray(this.at))) {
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

  /** Array libraries write whole numbers as 3.0 or 3.000e+00. */
  private rareCount(what: string): number {
    const value = this.hasWord() && DECIMAL.test(this.peek()) ? Number(this.peek()) : NaN;
    if (!Number.isInteger(value) || value < 0) throw this.unexpected(what);
    this.skipWord();
    return value;
  }

  private rareNumber(): number {
    if (!this.hasWord()) throw this.unexpected('a number');
    let word = this.peek();
    if (NOT_FINITE.test(this.bytes.toString('latin1', this.at, this.at + 5))) {
      // Scanners mark unused vertices so. One that a face uses is refused with the mesh.
      while (this.byteAt(this.at) > SPACE) this.at++;
      return NaN;
    }
    if (word.includes(',') && DECIMAL.test(word.replace(',', '.'))) {
      this.hasDecimalCommas ||= DECIMAL_COMMA.test(
        this.bytes.toString('latin1', this.at - 65536, this.at + 65536),
      );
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
