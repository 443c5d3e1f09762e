import { compareSignatures, type SignatureComparison } from '../../engine/distance/compare.js';
import {
  resolveMatchOptions,
  type Alignment,
  type MatchOptions,
} from '../../engine/geometry/alignment/verdict.js';
import type { Mesh } from '../../engine/mesh.js';
import { resolveMatching, type Matching, type Profile } from '../../engine/profile.js';
import type { Measures, Shape } from '../../engine/shape.js';
import type { Signature } from '../../engine/signature.js';
import { extractInProcess, Extractor, loadModel } from '../ingest/extractor.js';
import { loadSourceMesh, type SourceState } from '../ingest/files/read-source.js';
import { labelOf, type ModelInput } from '../ingest/model-input.js';
import { badArgument, checkFlag, checkObject } from '../query/arguments.js';
import type { ExtractOptions } from '../query/types.js';
import { resolveProfile } from '../resolve-profile.js';
import type { ShapeIndex } from '../shape-index.js';
import { AlignmentPool } from './alignment-pool.js';

/** A model, with its `shape` if that has been extracted already, or a shape of the options' `index`. */
export type CompareInput = (ModelInput & { shape?: Shape }) | { id: string };

/** `mirrored` and `scaled` let the transform reflect or resize `b` even where the two do not match. */
export interface CompareOptions extends Partial<Matching>, MatchOptions, ExtractOptions {
  /** Gives the shapes that are named by id, the profile, and the default `parts` and `localWeight`. */
  index?: ShapeIndex;
  /** For use without an index. */
  profile?: string | Profile;
}

/** One of the two shapes. */
export interface Compared {
  /** Its id, path or name. A mesh has none. */
  name: string | null;
  /** Null if it came as a signature. */
  measures: Measures | null;
  /** How its file stands, if it was named by id. */
  status?: SourceState | 'no file';
}

export interface Comparison extends SignatureComparison {
  profile: string;
  a: Compared;
  b: Compared;
  /** The size of `b` over that of `a`, by the spread of their surfaces. */
  sizeRatio: number | null;
  /** Null if either shape has no mesh to measure. */
  alignment: Alignment | null;
}

interface Side extends Compared {
  signature: Signature;
  mesh?: Mesh;
}

/**
 * The distance between two shapes, and why: its terms, which octant matched which, the size ratio,
 * the transform that lays `b` on `a`, and how far the surfaces then lie apart.
 *
 * @example
 * const { distance, pairs, alignment } = await compare({ path: 'old.stl' }, { path: 'new.step' });
 */
export async function compare(
  first: CompareInput,
  second: CompareInput,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { index, signal } = checkObject('options', options);
  if (index && options.profile)
    throw badArgument('profile', options.profile, 'none, since the index has its own');
  const profile = index?.profile ?? (await resolveProfile(options.profile));
  const matching = resolveMatching(index?.defaults ?? profile, options);
  const matchOptions = resolveMatchOptions(options);

  const sides = [await sideOf(first, profile, options), await sideOf(second, profile, options)];
  const [a, b] = sides.map(({ name, measures, status }) => ({ name, measures, ...(status && { status }) }));
  const [meshA, meshB] = sides.map(({ mesh }) => mesh);
  signal?.throwIfAborted();
  return {
    ...compareSignatures(profile, sides[0].signature, sides[1].signature, matching),
    profile: profile.name,
    a,
    b,
    sizeRatio:
      a.measures && b.measures && Math.hypot(...b.measures.spreads) / Math.hypot(...a.measures.spreads),
    alignment: meshA && meshB ? await alignmentOf([meshA, meshB], matchOptions, options) : null,
  };
}

async function sideOf(input: CompareInput, profile: Profile, options: CompareOptions): Promise<Side> {
  const { index, units, signal } = options;
  checkObject('a shape to compare', input);
  if ('id' in input) {
    if (!index) throw badArgument('index', index, 'the index that holds the id');
    const signature = index.signatureOf(input.id);
    const { measures = null, source } = index.get(input.id)!;
    const { state, mesh } = source
      ? await loadSourceMesh(source)
      : ({ state: 'no file', mesh: undefined } as const);
    return { name: input.id, measures, status: state, signature, mesh };
  }
  const mesh = await loadModel({ units, ...input });
  const shape =
    input.shape ??
    (checkFlag('inProcess', options.inProcess)
      ? await extractInProcess({ mesh }, profile)
      : await Extractor.shared.extract({ mesh }, profile, { signal }));
  return { name: labelOf(input) ?? null, ...shape, mesh };
}

async function alignmentOf(
  meshes: [Mesh, Mesh],
  options: MatchOptions,
  { inProcess, signal }: ExtractOptions,
): Promise<Alignment> {
  if (inProcess) return (await import('./alignment-worker.js')).align({ meshes, options });
  const pool = new AlignmentPool(1, signal);
  try {
    return await pool.align(meshes, options);
  } finally {
    await pool.close();
  }
}
