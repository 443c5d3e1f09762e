import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf } from '../../errors.js';
import { checkLimit } from '../limits.js';
import { invalidFile, quote, unescapeUri } from '../reader.js';

/** The names of parts ignore letter case, and may be escaped as in a URL. */
export const keyOf = (name: string): string =>
  unescapeUri(name).replaceAll('\\', '/').replace(/^\//, '').toLowerCase();

/** The parts of a 3MF file, unpacked on demand and within the limit. */
export class Archive {
  private unpacked: number = 0;

  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Buffer): Promise<Archive> {
    try {
      const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(keyOf(entry.fileNameRaw.toString()), entry);
      return new Archive(zip, entries);
    } catch (error) {
      throw invalidFile(`the file is truncated, or is not the ZIP archive that 3MF is: ${messageOf(error)}`);
    }
  }

  names(): string[] {
    return Array.from(this.entries.values(), (entry) => entry.fileNameRaw.toString().replaceAll('\\', '/'));
  }

  has(name: string): boolean {
    return this.entries.has(keyOf(name));
  }

  async read(name: string): Promise<Buffer> {
    const entry = this.entries.get(keyOf(name));
    if (!entry) throw invalidFile(`the archive lacks the part ${quote(name, 100)}`);
    checkLimit('unpackedBytes', (this.unpacked += entry.uncompressedSize));
    const bytes = Buffer.allocUnsafe(entry.uncompressedSize);
    try {
      // The stream fails as soon as it passes the declared size.
      let filled = 0;
      for await (const chunk of await this.zip.openReadStreamPromise(entry))
        filled += chunk.copy(bytes, filled);
      if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
    } catch (error) {
      throw invalidFile(`the part ${quote(name, 100)} is damaged: ${messageOf(error)}`);
    }
    return bytes;
  }
}
