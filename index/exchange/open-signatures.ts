import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, OctomatchError } from '../../engine/errors.js';
import { quote } from '../../engine/formats/reader.js';
import { recipeOf, type Profile } from '../../engine/profile.js';
import { signatureFromValues, type Signature } from '../../engine/signature.js';
import { forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';
import { checkText } from '../query/arguments.js';
import { resolveProfile } from '../resolve-profile.js';
import { checkId } from '../store/entry.js';
import { FILES, invalid, readJson } from './files.js';
import { VectorFiles } from './vector-files.js';
import { blockSize, holdsVectors, VectorSurvey } from './vector-profile.js';

export interface OpenSignaturesOptions extends JobOptions {
  /** The profile that the signatures must have, such as that of the index they are for. */
  profile?: Profile;
}

/** The signatures in a folder. They stay on disk until they are asked for. */
export interface SignatureFolder {
  profile: Profile;
  /** One for each row. Without `ids.json`, they are the rows' numbers, from 0. */
  ids: string[];
  /** In the order of `ids`. */
  signatures(): Generator<Signature>;
}

/** Whether the folder is one that `openSignatures` reads. */
export const holdsSignatures = (folder: string): boolean => existsSync(join(folder, FILES.global));

/**
 * Reads what `exportSignatures` wrote, or a user's own vectors, with no index.
 *
 * @example
 * const { profile, ids, signatures } = await openSignatures('exported');
 * const [a, b] = signatures();
 * console.log(ids[0], ids[1], compareSignatures(profile, a, b).distance);
 */
export async function openSignatures(
  folder: string,
  options: OpenSignaturesOptions = {},
): Promise<SignatureFolder> {
  const files = new VectorFiles(checkText('the folder', folder));
  const ids = await readIds(join(folder, FILES.ids), files.count);
  const profile = await profileFor(folder, files, options);
  const sizes = [files.globalSize, files.fragmentSize];
  const expected = [blockSize(profile.global), blockSize(profile.fragment)];
  if (sizes[0] !== expected[0] || sizes[1] !== expected[1]) {
    const found = `${sizes[0]} global values and ${sizes[1]} a fragment`;
    const wanted = `${expected[0]} and ${expected[1]} (profile ${profile.name})`;
    throw new OctomatchError('PROFILE_MISMATCH', `${folder}: the vectors have ${found}; expected ${wanted}`);
  }

  function* signatures(): Generator<Signature> {
    let row = 0;
    for (const values of files.rows()) {
      yield naming(`${folder}: row ${row++}`, () => signatureFromValues(profile, values));
    }
  }
  return { profile, ids, signatures };
}

/** Runs a check that was written for arguments, and blames the file in its place. */
export function naming<T>(where: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof OctomatchError)) throw error;
    const code = error.code === 'INVALID_ARGUMENT' ? 'INVALID_FILE' : error.code;
    throw new OctomatchError(code, `${where}: ${messageOf(error)}`);
  }
}

async function readIds(path: string, count: number): Promise<string[]> {
  if (!existsSync(path)) return Array.from({ length: count }, (_, row) => String(row));
  const listed = await readJson(path);
  if (!Array.isArray(listed)) throw invalid(path, 'it is not a list; expected one id for each row');
  if (listed.length !== count)
    throw invalid(path, `it has ${listed.length} ids; expected ${count}, one for each row`);
  const ids = naming(path, () => listed.map((id) => checkId(Number.isSafeInteger(id) ? String(id) : id)));
  const repeated = ids.toSorted().find((id, i, sorted) => id === sorted[i + 1]);
  if (repeated) throw invalid(path, `the id ${quote(repeated, 200)} is there twice`);
  return ids;
}

async function profileFor(
  folder: string,
  files: VectorFiles,
  options: OpenSignaturesOptions,
): Promise<Profile> {
  const path = join(folder, FILES.profile);
  const stated = existsSync(path) ? await resolveProfile(path) : undefined;
  const { profile: wanted, ...job } = options;
  if (wanted) {
    // Vectors mean the same under any scale. Descriptors of another recipe do not, even at the same sizes.
    if (
      holdsVectors(wanted) ? !stated || holdsVectors(stated) : stated && recipeOf(stated) === recipeOf(wanted)
    ) {
      return wanted;
    }
    const found = stated ? `the profile ${stated.name} (${recipeOf(stated)})` : `no ${FILES.profile}`;
    const expected = `${wanted.name} (${recipeOf(wanted)})`;
    throw new OctomatchError('PROFILE_MISMATCH', `${folder} has ${found}; expected ${expected}`);
  }
  if (stated) return stated;
  if (files.count === 0) throw invalid(folder, 'it holds no vectors to take a scale from');
  const survey = new VectorSurvey();
  await forEachPaced(files.rows(), { ...job, stage: 'measuring', total: files.count }, (row) =>
    naming(folder, () => survey.add(row)),
  );
  return naming(folder, () => survey.profile(files.globalSize, files.fragmentSize));
}
