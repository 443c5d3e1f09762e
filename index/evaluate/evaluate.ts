import type { FeatureBandwidths } from '../../engine/descriptors/bandwidths.js';
import { qualityOf, type Quality } from '../../engine/evaluation/quality.js';
import { resolveMatching, type Matching, type Profile } from '../../engine/profile.js';
import { identityOf } from '../ingest/files/versions.js';
import { resolveWorkerOptions } from '../ingest/jobs/worker-options.js';
import { badArgument, checkFlag, checkList, checkObject, checkText } from '../query/arguments.js';
import { loadCollection, type CollectionOptions } from './collection.js';
import { withMatrixFile, type RowWriter } from './matrix-file.js';
import { rankAll } from './rank-all.js';
import { sweepOf, type Sweep } from './sweep.js';

export interface EvaluateOptions extends CollectionOptions, Partial<Matching> {
  /** Measures the order that a search with `rerank` gives. */
  rerank?: boolean;
  /** Also measures the plain distance at every `parts` and `localWeight`, if the profile has fragments. */
  sweep?: boolean;
  /**
   * A file for the N x N distances, as little-endian float32 in the order of `ids`. With `rerank` it holds
   * the ranking scores, smaller first.
   */
  matrix?: string;
}

/** The quality over all queries, and what it was measured on. */
export interface Evaluation extends Quality, Matching {
  /** With the bandwidths that were used, so that an index can be built with it. */
  profile: Profile;
  /** The models that were ranked, in the order of the class file, or else of their paths. */
  ids: string[];
  /** Each class that has a query, which takes two models. */
  classes: (Quality & { name: string })[];
  /** Models that are missing, cannot be read or have no class. */
  skipped: { path: string; reason: string }[];
  /** With `rerank`: the quality of the distance alone. */
  beforeRerank?: Quality;
  sweep?: Sweep;
  /** If they were fitted to the database: for each density, along x, y, z and the magnitude. */
  bandwidths?: FeatureBandwidths;
}

function checkOptions(options: EvaluateOptions): void {
  const { classes, matrix, merge = [], bandwidths } = checkObject('the options', options);
  if (classes !== undefined) checkText('classes', classes);
  if (matrix !== undefined) checkText('matrix', matrix);
  if (matrix && classes && identityOf(classes) && identityOf(matrix) === identityOf(classes))
    throw badArgument('matrix', matrix, 'another file than the class file, which it would replace');
  for (const group of checkList('merge', merge)) {
    if (checkList('a group to merge', group).length < 2)
      throw badArgument('a group to merge', group, 'two or more class names');
    for (const name of group) checkText('a class to merge', name);
  }
  if (bandwidths !== undefined && bandwidths !== 'database' && bandwidths !== 'mesh') {
    throw badArgument('bandwidths', bandwidths, 'database or mesh');
  }
  resolveMatching({ parts: 0, localWeight: 0 }, options);
}

/**
 * Measures how well the ranking agrees with known classes. Each model is a query in turn, and all the others
 * are ranked by the exact distance. `folder` holds models, or signatures as `exportSignatures` writes them.
 *
 * @example
 * const { firstTier, classes } = await evaluateCollection('psb', { classes: 'test.cla', rerank: true });
 */
export async function evaluateCollection(folder: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  checkText('the folder', folder);
  checkOptions(options);
  const { workers } = resolveWorkerOptions(options);
  const rerank = checkFlag('rerank', options.rerank);
  const wantsSweep = checkFlag('sweep', options.sweep);

  async function evaluate(writeRows?: RowWriter): Promise<Evaluation> {
    const collection = await loadCollection(folder, options, wantsSweep || options.localWeight !== 0);
    const { profile, names, members, skipped, bandwidths } = collection;
    const matching = resolveMatching(profile, options);
    const sweep = wantsSweep && profile.fragment.length > 0;
    const tallies = await rankAll(collection, { ...options, matching, rerank, sweep, workers, writeRows });
    return {
      ...qualityOf(tallies.final),
      ...matching,
      profile,
      ids: members.map(({ id }) => id),
      classes: [...tallies.classes].map(([label, tally]) => ({ name: names[label], ...qualityOf(tally) })),
      skipped,
      ...(rerank && { beforeRerank: qualityOf(tallies.plain) }),
      ...(sweep && { sweep: sweepOf(tallies.cells.map(qualityOf)) }),
      ...(bandwidths && { bandwidths }),
    };
  }
  return options.matrix === undefined ? evaluate() : withMatrixFile(options.matrix, evaluate);
}
