// What the threads of an `AlignmentPool` run.
import { LRUCache } from 'lru-cache';
import { alignMeshes, matchMeshes } from '../../engine/geometry/alignment/match.js';
import { PreparedMesh } from '../../engine/geometry/alignment/prepared-mesh.js';
import type { Alignment, MatchOptions } from '../../engine/geometry/alignment/verdict.js';
import type { Mesh } from '../../engine/mesh.js';
import { loadSourceMesh, type SourceState } from '../ingest/files/read-source.js';
import { nameOf, type Source } from '../ingest/source.js';

/** About 200 bytes each, with their tree. */
const CACHED_TRIANGLES = 1_000_000;

export interface Matched {
  states: SourceState[];
  alignment?: Alignment;
}

/** A kept file is compared with each of its copies, and should be read once. */
const recent = new LRUCache<string, PreparedMesh>({
  max: 256,
  maxSize: CACHED_TRIANGLES,
  sizeCalculation: ({ mesh }) => mesh.indices.length / 3,
});

async function prepare(source: Source): Promise<PreparedMesh | SourceState> {
  const known = recent.get(nameOf(source));
  if (known) return known;
  const { state, mesh } = await loadSourceMesh(source);
  if (!mesh) return state;
  const prepared = new PreparedMesh(mesh);
  recent.set(nameOf(source), prepared);
  return prepared;
}

export async function match({
  sources,
  options,
}: {
  sources: Source[];
  options: MatchOptions;
}): Promise<Matched> {
  const [a, b] = [await prepare(sources[0]), await prepare(sources[1])];
  const states = [a, b].map((each) => (typeof each === 'string' ? each : 'current'));
  return typeof a === 'string' || typeof b === 'string'
    ? { states }
    : { states, alignment: matchMeshes(a, b, options) };
}

export function align({ meshes: [a, b], options }: { meshes: Mesh[]; options: MatchOptions }): Alignment {
  return alignMeshes(new PreparedMesh(a), new PreparedMesh(b), options);
}
