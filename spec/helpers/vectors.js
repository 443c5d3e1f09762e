import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '#dist/engine/random.js';
import { scratch } from './scratch.js';

const TYPES = {
  '<f4': Float32Array,
  '<f8': Float64Array,
  '|u1': Uint8Array,
  '<f2': Uint16Array,
  '>f4': Float32Array,
};

/** Nested arrays as the bytes of a .npy file. */
function toNpy(array, { descr = '<f4', fortran = false } = {}) {
  const shape = [];
  for (let item = array; Array.isArray(item); item = item[0]) shape.push(item.length);
  const columns = (rows) =>
    Array.isArray(rows[0]) ? rows[0].map((_, j) => rows.map((row) => row[j])) : rows;
  const reversed = shape.length === 3 ? columns(array.map(columns)).map(columns) : columns(array);
  const values = TYPES[descr].from((fortran ? reversed : array).flat(2));
  const dict = `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape},), }`;
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${dict.padEnd(117)}\n`, 'latin1');
  return Buffer.concat([header, new Uint8Array(values.buffer)]);
}

/** A new folder of a user's own vectors. */
export function vectorFolder({ global, fragments, ids }, options) {
  const folder = scratch();
  writeFileSync(join(folder, 'global.npy'), toNpy(global, options));
  if (fragments) writeFileSync(join(folder, 'fragments.npy'), toNpy(fragments, options));
  if (ids) writeFileSync(join(folder, 'ids.json'), JSON.stringify(ids));
  return folder;
}

/** Seeded nested arrays of that shape, with values from -1 to 1. */
export function randomArray(shape, seed = 1) {
  const random = createRandom(seed);
  const fill = ([length, ...rest]) =>
    Array.from({ length }, () => (rest.length > 0 ? fill(rest) : Math.fround(2 * random() - 1)));
  return fill(shape);
}
