import { checkLimit } from '../limits.js';
import { invalidFile, type SideFileReader, quote, unsupported, unescapeUri } from '../reader.js';
import { entry, type Gltf, type GltfRange, parseGltf } from './schema.js';

/** A glTF or GLB file, with the buffers that it holds or names. */
export class Container {
  readonly gltf: Gltf;
  private readonly binary?: Uint8Array;
  private readonly buffers: Map<string, Uint8Array> = new Map();
  private readonly sideFile?: SideFileReader;
  private bytesRead: number;

  constructor(bytes: Buffer, sideFile?: SideFileReader) {
    const [json, binary] = bytes.toString('latin1', 0, 4) === 'glTF' ? chunksOf(bytes) : [bytes];
    checkLimit('documentBytes', json.length);
    this.gltf = parseGltf(json);
    this.binary = binary;
    this.sideFile = sideFile;
    this.bytesRead = bytes.length;
  }

  async read({ buffer, byteOffset, byteLength }: GltfRange): Promise<Uint8Array> {
    const { uri } = entry(this.gltf.buffers, buffer, 'buffer');
    const bytes = uri ? (this.buffers.get(uri) ?? (await this.load(uri))) : this.binary;
    const end = byteOffset + byteLength;
    if (!bytes || end > bytes.length) {
      throw invalidFile(
        `buffer ${buffer} is truncated: it has ${bytes?.length ?? 0} bytes; expected at least ${end}`,
      );
    }
    return bytes.subarray(byteOffset, end);
  }

  private async load(uri: string): Promise<Uint8Array> {
    const bytes = /^data:[^,]*;base64,/i.test(uri)
      ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
      : await this.loadSideFile(uri);
    this.buffers.set(uri, bytes);
    return bytes;
  }

  private async loadSideFile(uri: string): Promise<Uint8Array> {
    const path = unescapeUri(uri).replaceAll('\\', '/');
    if (/^([a-z][a-z\d+.-]*:|\/)/i.test(path)) {
      throw invalidFile(
        `its data is at the URL or absolute path ${quote(uri, 100)}; only relative paths are read`,
      );
    }
    if (!this.sideFile) {
      throw invalidFile(
        `its data is in the side file ${quote(path, 100)}, which was not given; use a GLB file`,
      );
    }
    const bytes = await this.sideFile(path);
    checkLimit('fileBytes', (this.bytesRead += bytes.length));
    return bytes;
  }
}

function chunksOf(bytes: Buffer): [json: Buffer, binary?: Buffer] {
  const claimed = bytes.length < 20 ? 20 : bytes.readUInt32LE(8);
  if (claimed > bytes.length) {
    throw invalidFile(`the file is truncated: it has ${bytes.length} bytes; expected ${claimed}`);
  }
  const version = bytes.readUInt32LE(4);
  if (version !== 2) throw unsupported(`GLB version ${version} is not supported; expected 2`);
  const next = 20 + bytes.readUInt32LE(12);
  const json = bytes.subarray(20, next);
  if (bytes.toString('latin1', next + 4, next + 8) !== 'BIN\0') return [json];
  return [json, bytes.subarray(next + 8, next + 8 + bytes.readUInt32LE(next))];
}
