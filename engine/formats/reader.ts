import { OctomatchError } from '../errors.js';

/** What a reader gives. `readMesh` checks it. */
export interface RawMesh {
  positions: Float64Array;
  indices: Uint32Array;
  unit?: 'mm';
}

/** Gives the bytes of a file that a model names, such as the buffer of a glTF file. */
export type SideFileReader = (relativePath: string) => Promise<Uint8Array>;

/** Reads one format. Its errors give the cause alone, without the file's name. @internal */
export type Reader = (bytes: Buffer, sideFile?: SideFileReader) => RawMesh | Promise<RawMesh>;

export function invalidFile(cause: string): OctomatchError {
  return new OctomatchError('INVALID_FILE', cause);
}

export function unsupported(cause: string): OctomatchError {
  return new OctomatchError('UNSUPPORTED_FORMAT', cause);
}

/** Text from a file, made short and safe to show on one line. */
export function printable(text: string, length: number = 200): string {
  return (text.length > length ? `${text.slice(0, length)}...` : text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '?');
}

export function quote(text: string, length: number = 40): string {
  return `"${printable(text, length)}"`;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Whether the bytes are only what transfers and editors leave at the end of a file. */
export function isPadding(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === 0 || byte === 0x1a || byte === 0x20 || (byte >= 9 && byte <= 13));
}

/** Decodes the escapes of a URI. A bare percent sign stays, since exporters write file names unescaped too. */
export function unescapeUri(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** An unfinished download has its full size, with zeros for the blocks that never came. @internal */
export function checkNoGap(bytes: Buffer, shortestGap: number): void {
  const at = bytes.indexOf(Buffer.alloc(shortestGap));
  if (at >= 0)
    throw invalidFile(`the file is truncated or unfinished: it has a run of zeros from byte ${at}`);
}
