import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { FRAGMENTS } from '../../engine/profile.js';
import type { SignatureValues } from '../../engine/signature.js';
import { FILES, invalid } from './files.js';
import { NpyFile, type Values } from './npy.js';
import { MAX_BLOCK_SIZE } from './vector-profile.js';

/** How many values are in memory at once. */
const BATCH_VALUES = 2 ** 22;

/** A folder's `global.npy`, and its `fragments.npy` if it has one. */
export class VectorFiles {
  readonly count: number;
  readonly globalSize: number;
  /** 0 if there are no fragments. */
  readonly fragmentSize: number;

  private readonly global: NpyFile;
  private readonly fragments: NpyFile | undefined;

  constructor(folder: string) {
    const global = (this.global = new NpyFile(join(folder, FILES.global)));
    [this.count, this.globalSize] = global.shape;
    if (global.shape.length !== 2 || this.globalSize === 0) throw badShape(global, '(shapes, values)');

    const path = join(folder, FILES.fragments);
    const fragments = (this.fragments = existsSync(path) ? new NpyFile(path) : undefined);
    const [count, blocks, size, ...more] = fragments?.shape ?? [this.count, FRAGMENTS, 0];
    if (count !== this.count || blocks !== FRAGMENTS || size === undefined || more.length > 0) {
      throw badShape(fragments!, `(${this.count}, ${FRAGMENTS}, values)`);
    }
    this.fragmentSize = size;

    const longest = Math.max(this.globalSize, size);
    if (longest > MAX_BLOCK_SIZE) {
      const message = `${folder}: a vector has ${longest} values; the limit is ${MAX_BLOCK_SIZE}`;
      throw new OctomatchError('LIMIT_EXCEEDED', message);
    }
  }

  *rows(): Generator<SignatureValues<Values>> {
    const { globalSize, fragmentSize } = this;
    const batch = Math.ceil(BATCH_VALUES / (globalSize + FRAGMENTS * fragmentSize));
    const cut = (values: Values, size: number, i: number): Values =>
      values.subarray(i * size, (i + 1) * size);
    for (let first = 0; first < this.count; first += batch) {
      const count = Math.min(batch, this.count - first);
      const globals = this.global.read(first, count);
      const fragments = fragmentSize > 0 ? this.fragments!.read(first, count) : undefined;
      for (let row = 0; row < count; row++) {
        const blocks: Values[] = [];
        for (let i = 0; fragments && i < FRAGMENTS; i++)
          blocks.push(cut(fragments, fragmentSize, FRAGMENTS * row + i));
        yield { global: cut(globals, globalSize, row), fragments: blocks };
      }
    }
  }
}

function badShape({ path, shape }: NpyFile, expected: string): OctomatchError {
  return invalid(path, `its shape is (${shape.join(', ')}); expected ${expected}`);
}
