import { isUtf8 } from 'node:buffer';
import { close, constants, open } from 'node:fs';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf, OctomatchError } from '../../../engine/errors.js';
import { unreadable } from '../../../engine/file-errors.js';
import { checkLimit } from '../../../engine/formats/limits.js';
import { invalidFile, printable, quote, unsupported } from '../../../engine/formats/reader.js';
import { nativePath } from './paths.js';

/** Each model in an archive is also held to the limits of a model. */
const ARCHIVE_LIMITS = { members: 500_000, unpackedBytes: 200_000_000_000 } as const;

/** The files in an archive, by name. */
export type Directory = Map<string, Entry>;

/** Without this, reading all the members of an archive would take time in the square of their number. */
const directories = new LRUCache<string, Directory>({
  maxSize: 2 * ARCHIVE_LIMITS.members,
  max: 8,
  sizeCalculation: (directory) => directory.size + 1,
});

async function withArchive<T>(path: string, use: (archive: ZipFile) => Promise<T>): Promise<T> {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK;
  const descriptor = await promisify(open)(nativePath(path), flags).catch((cause) => {
    throw unreadable(cause);
  });
  let archive: ZipFile | undefined;
  try {
    // Names are decoded here, since yauzl refuses a whole archive for one that it could not unpack safely.
    archive = await yauzl.fromFdPromise(descriptor, { autoClose: false, decodeStrings: false });
    return await use(archive);
  } catch (cause) {
    if (cause instanceof OctomatchError) throw cause;
    if (cause instanceof Error && 'syscall' in cause) throw unreadable(cause);
    throw invalidFile(`the ZIP archive is damaged: ${printable(messageOf(cause))}`);
  } finally {
    if (archive) archive.close();
    else close(descriptor);
  }
}

function checkArchiveLimit(limit: keyof typeof ARCHIVE_LIMITS, found: number, noun: string): void {
  if (found <= ARCHIVE_LIMITS[limit]) return;
  const message = `the archive has at least ${found} ${noun}; the limit is ${ARCHIVE_LIMITS[limit]}`;
  throw new OctomatchError('LIMIT_EXCEEDED', message);
}

function memberName({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // macOS and Linux write UTF-8 without setting the flag that says so.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false).replace(/^(\.?\/)+/, '');
}

async function readDirectory(archive: ZipFile): Promise<Directory> {
  checkArchiveLimit('members', archive.entryCount, 'members');
  const directory: Directory = new Map();
  let packed = 0;
  let unpacked = 0;
  for await (const entry of archive.eachEntry()) {
    packed += entry.compressedSize;
    unpacked += entry.uncompressedSize;
    if (packed > archive.fileSize) throw invalidFile('the members claim more bytes than the archive holds');
    checkArchiveLimit('unpackedBytes', unpacked, 'bytes when unpacked');
    const name = memberName(entry);
    if (name !== '' && !name.endsWith('/')) directory.set(name, entry);
  }
  return directory;
}

/** `version` is the archive's own; see `versionOf`. Errors give the cause alone. */
export async function directoryOf(path: string, version: string): Promise<Directory> {
  const key = `${version} ${path}`;
  const directory = directories.get(key) ?? (await withArchive(path, readDirectory));
  directories.set(key, directory);
  return directory;
}

/** Unpacks one member in memory. Nothing is ever written to disk. */
export async function readMember(path: string, version: string, member: string): Promise<Uint8Array> {
  const entry = (await directoryOf(path, version)).get(member);
  if (!entry) throw new OctomatchError('NOT_FOUND', `the archive has no member ${quote(member, 100)}`);
  if (entry.isEncrypted()) throw unsupported('it is encrypted');
  if (!entry.canDecodeFileData()) {
    throw unsupported(`it is packed with ZIP method ${entry.compressionMethod}; expected stored or deflate`);
  }
  checkLimit('unpackedBytes', entry.uncompressedSize);
  return withArchive(path, async (archive) => {
    // yauzl stops a stream that passes its stated size, but checks no checksum.
    const bytes = Buffer.concat(await (await archive.openReadStreamPromise(entry)).toArray());
    if (crc32(bytes) !== entry.crc32) throw new Error('the member fails its checksum');
    return bytes;
  });
}
