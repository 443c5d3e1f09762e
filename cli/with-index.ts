import { ShapeIndex } from '../index/shape-index.js';

/** Opens an index for `use`, and closes it whatever happens. */
export async function withIndex<T>(
  path: string,
  access: 'read' | 'write' | 'memory',
  use: (index: ShapeIndex) => T | Promise<T>,
): Promise<T> {
  const index = await ShapeIndex.open(path, { readOnly: access !== 'write', inMemory: access === 'memory' });
  try {
    return await use(index);
  } finally {
    await index.close();
  }
}
