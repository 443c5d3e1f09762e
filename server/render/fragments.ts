import { octantsOf, poseOf, type Mesh, type Pose } from '../../index/index.js';
import { encodeFragments } from '../schemas/fragments.js';
import { cameraFor } from './camera.js';

/** About the most triangles that a browser is sent for one model. */
const TRIANGLE_BUDGET = 300_000;
/** A corner this near a cutting plane, in a model of radius 1, is on a fragment's rim. */
const ON_RIM = 1e-3;

function reachOf(octants: Float64Array[], [x, y, z]: Pose['centre']): number {
  let most = 0;
  for (const p of octants) {
    for (let i = 0; i < p.length; i += 3) {
      most = Math.max(most, (p[i] - x) ** 2 + (p[i + 1] - y) ** 2 + (p[i + 2] - z) ** 2);
    }
  }
  return Math.sqrt(most);
}

/** Keeps about `share` of the triangles. The rim stays as it is, so that the fragments still meet. */
async function thin(corners: Float32Array, share: number, { axes }: Pose): Promise<Float32Array> {
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  const count = corners.length / 3;
  const all = new Uint32Array(count).map((_, corner) => corner);
  const rim = new Uint8Array(count);
  for (const [x, y, z] of axes) {
    for (let i = 0; i < corners.length; i += 3) {
      if (Math.abs(x * corners[i] + y * corners[i + 1] + z * corners[i + 2]) < ON_RIM) rim[i / 3] = 1;
    }
  }
  const [kept] = MeshoptSimplifier.simplifySloppy(
    all,
    corners,
    3,
    rim,
    3 * Math.ceil((share * count) / 3),
    0.01,
  );
  return new Float32Array(3 * kept.length).map((_, i) => corners[3 * kept[Math.floor(i / 3)] + (i % 3)]);
}

/** A mesh's eight fragments, ready for the page to draw. */
export async function fragmentsOf(mesh: Mesh, name: string): Promise<Uint8Array> {
  const pose = poseOf(mesh);
  const octants = octantsOf(mesh);
  const reach = reachOf(octants, pose.centre);
  const share = (9 * TRIANGLE_BUDGET) / octants.reduce((sum, { length }) => sum + length, 0);
  const fragments = [];
  for (const octant of octants) {
    const corners = new Float32Array(octant.length);
    for (let i = 0; i < octant.length; i++) corners[i] = (octant[i] - pose.centre[i % 3]) / reach;
    fragments.push(share < 1 && corners.length > 0 ? await thin(corners, share, pose) : corners);
  }
  return encodeFragments({ upright: cameraFor(mesh, name).flat(), fragments });
}
