// Writes spec/fixtures/format-N: small indexes of generated meshes, and the answers that they gave.
// Run it when the format version rises. The folder of a released version is never written again.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { backupIndex, getProfile, ShapeIndex } from 'octomatch';
import { FAMILIES, generateMesh } from '#dist/cli/demo/models.js';
import { FORMAT_VERSION } from '#dist/index/store/header.js';

const folder = fileURLToPath(new URL(`../spec/fixtures/format-${FORMAT_VERSION}`, import.meta.url));

/** Signatures this short keep an index small even with enough shapes for a graph. */
function shortProfile() {
  const sil = getProfile('sil');
  const shorten = (segment) => ({
    ...segment,
    parameters: { ...segment.parameters, frequencies: 5 },
    size: 15,
  });
  return { ...sil, name: 'short', global: sil.global.map(shorten), fragment: sil.fragment.map(shorten) };
}

function* models(first, end) {
  for (let number = first; number < end; number++) {
    const family = FAMILIES[number % FAMILIES.length];
    yield { id: `${family}-${number}`, mesh: generateMesh(family, number), metadata: { family, number } };
  }
}

/** The shapes from `count` up to `total` come later, and so lie outside any graph. */
async function record(name, profile, count, total) {
  const scratch = mkdtempSync(join(tmpdir(), 'octomatch-fixture-'));
  const index = await ShapeIndex.create(scratch, { profile });
  try {
    for (const batch of [models(0, count), models(count, total)]) {
      const { skipped } = await index.add(batch);
      if (skipped.length > 0) throw new Error(skipped[0].reason);
    }
    await index.remove([`${FAMILIES[1]}-1`]);
    await backupIndex(index, join(folder, name));
    const queries = [];
    for (const { id } of models(2, 6)) {
      const results = await index.search({ id }, { k: 3, exact: true });
      queries.push({ entry: index.get(id), results: results.map(({ id, distance }) => ({ id, distance })) });
    }
    return { name, count: index.count, recipe: index.info().recipe, queries };
  } finally {
    await index.close();
    rmSync(scratch, { recursive: true });
  }
}

rmSync(folder, { recursive: true, force: true });
const indexes = [
  await record('default.index', undefined, 8, 10),
  await record('graph.index', shortProfile(), 258, 295),
];
writeFileSync(join(folder, 'answers.json'), `${JSON.stringify(indexes, null, 2)}\n`);
