import type { PlyElement, PlyType } from './ply-header.js';
import { invalidFile, isPadding, printable, viewOf } from './reader.js';
import type { TextScanner } from './text-scanner.js';

/** The data of a PLY file, value by value. */
export interface PlyValues {
  /** The fewest bytes that a value can take. */
  leastBytes(type: PlyType): number;
  startItem(element: PlyElement, item: number): void;
  read(type: PlyType): number;
  skip(type: PlyType, count: number): void;
  endItem(): void;
  /** Whether data is left over, which means that the header is wrong. */
  hasMore(): boolean;
}

/** One item a line. */
export class TextValues implements PlyValues {
  constructor(private readonly text: TextScanner) {}

  leastBytes(): number {
    return 1;
  }

  startItem({ name, count }: PlyElement, item: number): void {
    if (this.text.seekWord()) return;
    throw this.text.unexpected(`${count} ${printable(name)} elements, but it ends after ${item}`);
  }

  read(): number {
    return this.text.number();
  }

  skip(_: PlyType, count: number): void {
    for (let i = 0; i < count; i++) this.text.number();
  }

  endItem(): void {
    this.text.skipLine();
  }

  hasMore(): boolean {
    return this.text.hasMore();
  }
}

export class BinaryValues implements PlyValues {
  private readonly view: DataView;
  private at: number = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly littleEndian: boolean,
  ) {
    this.view = viewOf(bytes);
  }

  leastBytes(type: PlyType): number {
    return type.bytes;
  }

  startItem(): void {}

  read(type: PlyType): number {
    const { at } = this;
    this.skip(type, 1);
    return type.read(this.view, at, this.littleEndian);
  }

  skip(type: PlyType, count: number): void {
    this.at += count * type.bytes;
    if (this.at > this.bytes.length) {
      throw invalidFile('the file is truncated: it ends before the last element that its header claims');
    }
  }

  endItem(): void {}

  hasMore(): boolean {
    // Many zeros are no padding: they are the rest of an unfinished download, read so far as empty faces.
    return this.bytes.length - this.at > 8 || !isPadding(this.bytes.subarray(this.at));
  }
}
