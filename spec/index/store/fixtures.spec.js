// Indexes that earlier releases wrote. Queries are by id, so that no change to extraction can move an answer.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { ShapeIndex, verifyIndex } from 'octomatch';
import { FORMAT_VERSION } from '#dist/index/store/header.js';
import { scratch } from '../../helpers/scratch.js';

const FIXTURES = fileURLToPath(new URL('../../fixtures', import.meta.url));

for (let format = 1; format <= FORMAT_VERSION; format++) {
  const folder = join(FIXTURES, `format-${format}`);
  for (const { name, count, recipe, queries } of JSON.parse(readFileSync(join(folder, 'answers.json')))) {
    test(`${name} of format ${format} opens, verifies, answers as it did, and can be changed`, async (t) => {
      const path = scratch();
      cpSync(join(folder, name), path, { recursive: true });
      t.deepEqual(await verifyIndex(path), { ok: true, count, problems: [], repaired: [] });
      const index = await ShapeIndex.open(path);
      t.teardown(() => index.close());
      t.like(index.info(), { count, recipe });
      for (const { entry, results } of queries) {
        t.deepEqual(index.get(entry.id), entry);
        for (const exact of [true, false]) {
          const found = await index.search({ id: entry.id }, { k: results.length, exact });
          t.deepEqual(
            found.map(({ id }) => id),
            results.map(({ id }) => id),
          );
          t.true(found.every(({ distance }, i) => Math.abs(distance - results[i].distance) < 1e-9));
        }
      }
      await index.remove([queries[0].entry.id]);
      t.is(index.count, count - 1);
    });
  }
}
