import { extractShape } from '../../../engine/extract.js';
import { readMesh } from '../../../engine/formats/read-mesh.js';
import { toMillimetres, UNITS } from '../../../engine/formats/units.js';
import { createMesh, type Mesh } from '../../../engine/mesh.js';
import type { Profile } from '../../../engine/profile.js';
import { failureOf } from '../failure.js';
import { readSource, type FailedReading } from '../files/read-source.js';
import type { Source } from '../source.js';
import type { Job, Outcome } from './executor.js';

/** The mesh of a job, unless it is a probe. */
export async function loadJob(job: Job): Promise<{ mesh?: Mesh; source?: Source } | FailedReading> {
  if ('file' in job) return readSource(job.file, !job.probe);
  const { units } = job;
  try {
    if ('bytes' in job) return { mesh: await readMesh(job.bytes, job.name, { units }) };
    const mesh = createMesh(job.mesh);
    if (!units || mesh.unit) return { mesh };
    // Scaling works in place, and the positions may be the caller's.
    return { mesh: toMillimetres({ ...mesh, positions: mesh.positions.slice() }, UNITS[units]) };
  } catch (error) {
    return { failure: failureOf(error, 'name' in job ? job.name : '') };
  }
}

/** Does a job on this thread. Every executor ends here. */
export async function runJob(job: Job, profile: Profile): Promise<Outcome> {
  const loaded = await loadJob(job);
  if ('failure' in loaded) return loaded;
  const { mesh, source } = loaded;
  if ('probe' in job && job.probe) return { source };
  try {
    return { shape: extractShape(mesh!, profile), source };
  } catch (error) {
    return { failure: failureOf(error, ''), versions: source };
  }
}
