// How close different models come to the thresholds. Every pair of roughly one size is aligned, proposed or not.
import { formatShare } from '../../cli/matches.js';
import { print } from '../../cli/output/print.js';
import { printTable } from '../../cli/output/table.js';
import { loadMesh } from '../../engine/formats/index.js';
import { align } from '../../engine/geometry/alignment/align.js';
import { matchMeshes } from '../../engine/geometry/alignment/match.js';
import { PreparedMesh } from '../../engine/geometry/alignment/prepared-mesh.js';
import { SizeGrid } from '../../index/duplicates/size-grid.js';
import type { ShapeIndex } from '../../index/index.js';

/** The share by which the spreads of a pair may differ. */
const REACH = 0.1;
/** Pairs that lie farther apart, as a share of the diagonal, are not listed. */
const LISTED = 0.004;

export async function reportNeighbours(
  index: ShapeIndex,
  paths: string[],
  nameOf: (path: string) => string,
): Promise<void> {
  const grid = new SizeGrid<[string, PreparedMesh]>(REACH, false);
  const close: { deviation: number; cells: string[] }[] = [];
  let pairs = 0;
  for (const path of paths) {
    const measures = index.get(path)!.measures!;
    const b = new PreparedMesh(await loadMesh(path));
    for (const {
      item: [other, a],
    } of grid.near(measures, 1)) {
      pairs++;
      const diagonal = Math.min(a.diagonal, b.diagonal);
      const fit = align(
        { a, b, scale: 1, mirrored: false },
        { enough: 1e-6 * diagonal, limit: LISTED * diagonal },
      );
      if (!fit) continue;
      const cells = [matchMeshes(a, b)?.match ?? 'different', nameOf(other), nameOf(path)];
      close.push({ deviation: fit.deviation / diagonal, cells });
    }
    grid.add(measures, [path, b]);
  }
  print('', `Of ${pairs} pairs of roughly one size, ${close.length} lie within ${formatShare(LISTED)}`);
  printTable(
    close
      .sort((x, y) => x.deviation - y.deviation)
      .map(({ deviation, cells }) => [formatShare(deviation), ...cells]),
    { header: ['deviation', 'match'], align: 'r' },
  );
}
