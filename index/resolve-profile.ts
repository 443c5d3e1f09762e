import { OctomatchError } from '../engine/errors.js';
import { printable } from '../engine/formats/reader.js';
import type { Profile } from '../engine/profile.js';
import { invalid, readJson } from './exchange/files.js';

/**
 * A checked profile, from its name, from the path of a `.json` file such as `export` writes, or from an object.
 * Without an argument, it is the default profile.
 */
export async function resolveProfile(chosen?: string | Profile): Promise<Profile> {
  const isFile = typeof chosen === 'string' && /\.json$/i.test(chosen);
  if (chosen === undefined || (typeof chosen === 'string' && !isFile)) {
    const { DEFAULT_PROFILE, getProfile } = await import('../engine/profiles.js');
    return getProfile(chosen ?? DEFAULT_PROFILE);
  }
  const profile = isFile ? await readJson(chosen) : chosen;
  const { PROFILE, problemWith } = await import('./exchange/schemas.js');
  const problem = problemWith(PROFILE, profile);
  if (!problem) return profile as Profile;
  if (isFile) throw invalid(chosen, `it is not an Octomatch profile: ${problem}`);
  throw new OctomatchError('INVALID_ARGUMENT', `the profile is not valid: ${printable(problem)}`);
}
