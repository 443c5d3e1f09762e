import { parseArgs } from 'node:util';
import { OctomatchError } from '../engine/errors.js';
import type { Mesh } from '../engine/mesh.js';
import type { Profile } from '../engine/profile.js';
import { DEFAULT_PROFILE, getProfile } from '../engine/profiles.js';
import { createRandom, sample } from '../engine/random.js';
import { listModels, loadModel } from '../index/ingest/index.js';

/** Reads `<source> [--models N] [--profile P]` from the command line. */
export function readArguments(): { source: string; count: number; profile: Profile } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { models: { type: 'string' }, profile: { type: 'string' } },
  });
  return {
    source: positionals[0],
    count: Number(values.models ?? Infinity),
    profile: getProfile(values.profile ?? DEFAULT_PROFILE),
  };
}

/** Up to `count` of a folder's readable models, a seeded sample, one at a time. */
export async function* meshesIn(folder: string, count: number): AsyncGenerator<{ path: string; mesh: Mesh }> {
  const paths = (await listModels(folder)).models.map(({ path }) => path).sort();
  for (const path of sample(paths, count, createRandom(1))) {
    try {
      yield { path, mesh: await loadModel({ path }) };
    } catch (error) {
      if (!(error instanceof OctomatchError)) throw error;
    }
  }
}
