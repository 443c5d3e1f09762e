// What a posed surface looks like from outside: depth images, outlines and radial extents.
import { Matrix, roundUp, tabulate, TILE_COLUMNS, TILE_ROWS, type Table } from './matrix.js';
import type { Surface } from './surface.js';
import { allocateFloats } from './workspace.js';

/** Two depth images, cropped about their centre to the pixels that the surface can cover. */
export interface DepthView {
  front: Matrix;
  back: Matrix;
}

const reachesOf = ({ low, high }: Surface): number[] =>
  high.map((value, axis) => Math.max(value, -low[axis]));

/** The width of a pixel of `depthViews`. */
export const pixelSize = (surface: Surface, side: number): number =>
  (2 * Math.max(...reachesOf(surface))) / side;

/**
 * The views along x, y and z, on the smallest centred cube that holds the surface, `side` pixels wide.
 * A pixel holds the surface's height above the far face, in pixels, and 0 where there is none.
 * Rows run along the earlier of the two remaining axes.
 */
export function depthViews(surface: Surface, side: number): DepthView[] {
  return surface.shared(`depth ${side}`, () => renderViews(surface, side));
}

function renderViews(surface: Surface, side: number): DepthView[] {
  const { workspace } = surface;
  const scale = 1 / pixelSize(surface, side);
  const sizes = reachesOf(surface).map((reach) =>
    Math.min(side, roundUp(2 * reach * scale + 1, TILE_COLUMNS)),
  );
  const [nx, ny, nz] = sizes;
  const origins = workspace.copyIn(new Float32Array([...sizes.map((size) => (size - 1) / 2), 0]));
  const counts = workspace.copyIn(new Int32Array([...sizes, 0]));
  let next = allocateFloats(workspace, 2 * (ny * nz + nx * nz + nx * ny));
  workspace.exports.renderDepth(surface.address, surface.count, scale, side, origins, counts, next);
  const image = (rows: number, columns: number): Matrix => {
    next += 4 * rows * columns;
    return new Matrix(workspace, next - 4 * rows * columns, rows, columns);
  };
  const view = (rows: number, columns: number): DepthView => ({
    front: image(rows, columns),
    back: image(rows, columns),
  });
  return [view(nz, ny), view(nz, nx), view(ny, nx)];
}

/** The angle of one of `rays` rays in a plane. */
export const rayAngle = (ray: number, rays: number): number => (2 * Math.PI * (ray + 0.5)) / rays;

/** The cosines and sines of a number of rays, which must be a power of two. */
export function fanOf(rays: number): Table {
  return tabulate(2, rays, (row, ray) => (row === 0 ? Math.cos : Math.sin)(rayAngle(ray, rays)));
}

/** The outermost radius along each ray, in the projections on the xy, yz and zx planes: a row each. */
export function outlines(surface: Surface, fan: Table): Matrix {
  const { workspace } = surface;
  const radii = allocateFloats(workspace, TILE_ROWS * fan.columns);
  workspace.exports.traceOutlines(
    surface.address,
    surface.count,
    workspace.copyIn(fan.values),
    fan.columns,
    radii,
  );
  return new Matrix(workspace, radii, TILE_ROWS, fan.columns);
}

/**
 * The farthest surface along each ray from the centre, or `shortest` if that is more. Row j is the great
 * circle through the x axis at the azimuth of ray j, and its columns are the rays' angles from that axis.
 */
export function radialExtents(surface: Surface, fan: Table, shortest: number): Matrix {
  const { workspace } = surface;
  const rays = fan.columns;
  const radii = allocateFloats(workspace, (rays / 2) * rays, shortest);
  workspace.exports.castRays(surface.address, surface.count, workspace.copyIn(fan.values), rays, radii);
  return new Matrix(workspace, radii, rays / 2, rays);
}
