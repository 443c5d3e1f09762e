import { isModelName } from '../../../engine/formats/read-mesh.js';
import { isLeftOut } from './exclude.js';
import type { Found, Walk } from './walk.js';
import { versionOf } from './versions.js';

/** The name and unpacked size of each file in an archive. */
export type Members = [name: string, bytes: number][];

export async function listMembers({ path, stats }: Found): Promise<Members> {
  const { directoryOf } = await import('./archive.js');
  const directory = await directoryOf(path, versionOf(stats));
  return [...directory].map(([name, entry]) => [name, entry.uncompressedSize]);
}

/** The members that are models and not left out. The walk counts the others as it does other files. */
export function modelsAmong(members: Members, { route, start }: Found, walk: Walk): Members {
  return members.filter(([name]) => {
    if (isLeftOut(route, name.split('/'), start.excludes)) return false;
    if (!isModelName(name)) walk.countUnsupported(name);
    return isModelName(name);
  });
}
