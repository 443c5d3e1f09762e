// The labelled signatures of a folder of models, or of a folder of exported vectors.
import { relative } from 'node:path';
import {
  databaseBandwidths,
  meshBandwidths,
  withDensityOptions,
  type FeatureBandwidths,
} from '../../engine/descriptors/bandwidths.js';
import { OctomatchError } from '../../engine/errors.js';
import { queriesOf } from '../../engine/evaluation/quality.js';
import type { Profile } from '../../engine/profile.js';
import { createRandom, sample } from '../../engine/random.js';
import type { Signature } from '../../engine/signature.js';
import { holdsSignatures, openSignatures } from '../exchange/open-signatures.js';
import { Extractor, loadModel } from '../ingest/extractor.js';
import { listModels } from '../ingest/files/list-models.js';
import type { WorkerOptions } from '../ingest/jobs/worker-options.js';
import type { ModelInput } from '../ingest/model-input.js';
import { createPace, forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { resolveProfile } from '../resolve-profile.js';
import { classify, sharedDepth, type Classes, type ClassOptions, type Member } from './classes.js';

export interface CollectionOptions extends ClassOptions, WorkerOptions, JobOptions {
  /** A name, a profile's `.json` file or an object. A folder of vectors brings its own. */
  profile?: string | Profile;
  /**
   * Replaces a density profile's bandwidths with Scott's rule: `database` fits one set to the whole
   * collection, and `mesh` gives each mesh its own.
   */
  bandwidths?: 'database' | 'mesh';
}

export interface Collection extends Classes {
  profile: Profile;
  /** The profile of the signatures: the same, or one without fragments if they were not needed. */
  measured: Profile;
  members: (Member & { signature: Signature })[];
  /** If they were fitted to the database. */
  bandwidths?: FeatureBandwidths;
}

/** The fit is a mean, which more meshes than this would hardly move. */
const FITTING_SAMPLE = 2000;

/** The models below a folder with their classes, and how to read each. Ids are paths from that folder. */
export async function listLabelled(
  folder: string,
  options: ClassOptions,
): Promise<Classes & { inputs: ModelInput[] }> {
  const listing = await listModels(folder);
  const byId = new Map(listing.models.map((model) => [relative(model.root, model.route), model]));
  const classes = await classify([...byId.keys()], 0, options);
  return {
    ...classes,
    skipped: [...listing.skipped, ...classes.skipped],
    inputs: classes.members.map(({ id }) => byId.get(id)!),
  };
}

async function fitBandwidths(
  inputs: ModelInput[],
  profile: Profile,
  job: JobOptions,
): Promise<FeatureBandwidths> {
  const chosen = sample(inputs, FITTING_SAMPLE, createRandom(1));
  const pace = createPace(job);
  const found: FeatureBandwidths[] = [];
  for (const [i, input] of chosen.entries()) {
    try {
      found.push(meshBandwidths(await loadModel(input), profile));
    } catch (error) {
      // Extraction meets the same file next, and names it.
      if (!(error instanceof OctomatchError)) throw error;
    }
    await pace({ stage: 'fitting bandwidths', done: i + 1, total: chosen.length });
  }
  return databaseBandwidths(found);
}

async function extractModels(
  folder: string,
  options: CollectionOptions,
  needsFragments: boolean,
): Promise<Collection> {
  let profile = await resolveProfile(options.profile);
  // This also refuses, before any file is read, a profile that has no bandwidths to fit.
  if (options.bandwidths) profile = withDensityOptions(profile, { bandwidths: 'mesh' });
  const { names, members, skipped, inputs } = await listLabelled(folder, options);
  const bandwidths =
    options.bandwidths === 'database' ? await fitBandwidths(inputs, profile, options) : undefined;
  if (bandwidths) profile = withDensityOptions(profile, { bandwidths });

  const measured = needsFragments ? profile : { ...profile, fragment: [] };
  const outcomes = new Array<Signature | string>(inputs.length);
  const extractor = new Extractor(options);
  try {
    await extractor.extractEach(
      inputs,
      measured,
      (result, _, i) =>
        void (outcomes[i] = 'shape' in result ? result.shape.signature : result.failure.reason),
      options,
    );
  } finally {
    await extractor.close();
  }
  const collection: Collection = { profile, measured, names, members: [], skipped, bandwidths };
  outcomes.forEach((outcome, i) => {
    if (typeof outcome === 'string') skipped.push({ path: members[i].id, reason: outcome });
    else collection.members.push({ ...members[i], signature: outcome });
  });
  if (queriesOf(collection.members.map(({ label }) => label)).length === 0) {
    const { path, reason } = skipped.at(-1)!;
    throw new OctomatchError(
      'INVALID_FILE',
      `no class is left with two models that can be read; ${path}: ${reason}`,
    );
  }
  return collection;
}

async function readVectors(folder: string, options: CollectionOptions): Promise<Collection> {
  if (options.bandwidths) {
    throw new OctomatchError(
      'INVALID_ARGUMENT',
      `${folder} holds vectors; expected models to take bandwidths from`,
    );
  }
  const wanted = options.profile === undefined ? undefined : await resolveProfile(options.profile);
  const { profile, ids, signatures } = await openSignatures(folder, { ...options, profile: wanted });
  const classes = await classify(ids, sharedDepth(ids), options);
  const byId = new Map<string, Signature | undefined>(classes.members.map(({ id }) => [id, undefined]));
  await forEachPaced(signatures(), { ...options, stage: 'reading', total: ids.length }, (signature, row) => {
    if (byId.has(ids[row])) byId.set(ids[row], signature);
  });
  const members = classes.members.map((member) => ({ ...member, signature: byId.get(member.id)! }));
  return { ...classes, profile, measured: profile, members };
}

export function loadCollection(
  folder: string,
  options: CollectionOptions,
  needsFragments: boolean,
): Promise<Collection> {
  return holdsSignatures(folder)
    ? readVectors(folder, options)
    : extractModels(folder, options, needsFragments);
}
