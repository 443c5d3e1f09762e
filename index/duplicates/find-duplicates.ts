import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { checkInteger } from '../../engine/check.js';
import { resolveMatchOptions } from '../../engine/geometry/alignment/verdict.js';
import { AlignmentPool } from '../compare/alignment-pool.js';
import { badArgument, checkFlag, checkIndex, checkObject } from '../query/arguments.js';
import type { ShapeIndex } from '../shape-index.js';
import { Checker } from './checker.js';
import { collect, type Copy, type Geometry } from './collect.js';
import { Confirmations } from './confirmations.js';
import { fileOf, groupsOf, type Family } from './groups.js';
import { createPace, type Pace } from '../pace.js';
import { Proposer } from './proposer.js';
import type { DuplicateOptions, DuplicateReport } from './types.js';

/** How many shapes ahead of the one being decided the workers may be, for each worker. */
const AHEAD = 4;

/**
 * Groups the shapes that hold the same geometry, whatever their format, position, rotation or tessellation.
 * The index proposes pairs, and each is confirmed by aligning the two surfaces. No file is changed.
 * An index that is open for writing keeps the confirmations, which makes the next run quick.
 *
 * @example
 * const { groups } = await findDuplicates(index, { tolerance: 0.001 });
 * for (const { keep, members } of groups) console.log(keep.id, members.map(({ match }) => match));
 */
export async function findDuplicates(
  index: ShapeIndex,
  options: DuplicateOptions = {},
): Promise<DuplicateReport> {
  const { against, tolerance, mirrored, scaled, signal } = checkObject('options', options);
  checkIndex('the index', index);
  if (against !== undefined) checkIndex('against', against);
  if (against && realpathSync(against.path) === realpathSync(index.path))
    throw badArgument('against', against.path, 'another index');
  const matching = resolveMatchOptions({
    tolerance,
    mirrored: checkFlag('mirrored', mirrored),
    scaled: checkFlag('scaled', scaled),
  });
  const workers = checkInteger('workers', options.workers ?? availableParallelism(), 1, 1024);
  signal?.throwIfAborted();

  const pace = createPace(options);
  const { geometries, ...counts } = await collect(index.store, against?.store, pace);
  const confirmations = new Confirmations(index.store, matching);
  confirmations.keepOnly(geometries, !!against);

  const pool = new AlignmentPool(workers, signal);
  const checker = new Checker(confirmations, matching, pool);
  const proposer = new Proposer(index.store, against?.store, matching);
  try {
    const settings = { proposer, checker, pace, across: !!against, ahead: AHEAD * workers };
    return { ...(await group(geometries, settings)), ...counts, pairs: { ...checker.pairs } };
  } finally {
    await pool.close();
    confirmations.save();
  }
}

interface Settings {
  proposer: Proposer;
  checker: Checker;
  pace: Pace;
  across: boolean;
  ahead: number;
}

/**
 * Takes the geometries best first. Each joins the first keeper that it is confirmed against, or becomes a keeper.
 * Nothing is compared with a member, so near-misses cannot chain, and many copies cost one check each.
 */
async function group(
  geometries: Geometry[],
  { proposer, checker, pace, across, ahead }: Settings,
): Promise<Pick<DuplicateReport, 'groups' | 'unconfirmed'>> {
  const families = new Map<Copy, Family>();
  const unconfirmed = new Map<Copy, DuplicateReport['unconfirmed'][number]>();
  // Every geometry of the other index is a keeper, so that none hides behind a near-copy of its own.
  const proposalsFor = (copy: Copy): Copy[] => (copy.against ? [] : proposer.propose(copy));

  const join = async (geometry: Geometry): Promise<boolean> => {
    const [copy] = geometry;
    for (const keeper of proposalsFor(copy)) {
      const finding = await checker.check(keeper, copy);
      if (finding) {
        families.get(keeper)!.joined.push([geometry, finding]);
        unconfirmed.delete(copy);
        return true;
      }
      const [lacking, like] = copy.status === 'current' ? [keeper, copy] : [copy, keeper];
      if (finding === undefined && !unconfirmed.has(lacking))
        unconfirmed.set(lacking, { ...fileOf(lacking), like: like.id });
    }
    return false;
  };

  for (const [i, geometry] of geometries.entries()) {
    const later = geometries[i + ahead]?.[0];
    const likeliest = later && proposalsFor(later)[0];
    if (likeliest) checker.anticipate(likeliest, later);

    const [copy] = geometry;
    if (!(await join(geometry)) && (copy.against || !across)) {
      families.set(copy, { kept: geometry, joined: [] });
      proposer.addKeeper(copy);
    }
    await pace({ stage: 'comparing', done: i + 1, total: geometries.length });
  }
  return { groups: groupsOf(families.values(), across), unconfirmed: [...unconfirmed.values()] };
}
