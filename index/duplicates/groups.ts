// Turns keepers and what joined them into the report's groups.
import type { Copy, Geometry } from './collect.js';
import type { Finding } from './confirmations.js';
import type { DuplicateFile, DuplicateGroup, DuplicateMatch, DuplicateMember } from './types.js';

const CLOSEST_FIRST: readonly DuplicateMatch[] = [
  'same bytes',
  'identical',
  'near',
  'probably other units',
  'rescaled',
  'mirrored',
];

/** A geometry that is kept, and those that were confirmed against it. */
export interface Family {
  kept: Geometry;
  joined: [Geometry, NonNullable<Finding>][];
}

export function fileOf({ id, status, source, against }: Copy): DuplicateFile {
  return { id, status, bytes: source?.bytes ?? null, ...(against && { against }) };
}

/** With `across`, only the groups that span the two indexes. */
export function groupsOf(families: Iterable<Family>, across: boolean): DuplicateGroup[] {
  const groups: DuplicateGroup[] = [];
  for (const family of families) {
    if (family.kept.length + family.joined.length === 1) continue;
    const group = groupOf(family);
    if (!across || (group.keep.against && group.members.some(({ against }) => !against))) groups.push(group);
  }
  return groups.sort((a, b) => b.ids.length - a.ids.length || (a.keep.id < b.keep.id ? -1 : 1));
}

function groupOf({ kept: [keep, ...copies], joined }: Family): DuplicateGroup {
  const exact = copies.map((copy): DuplicateMember => {
    const sameBytes = keep.source && keep.source.contentHash === copy.source?.contentHash;
    return {
      ...fileOf(copy),
      match: sameBytes ? 'same bytes' : 'identical',
      deviation: 0,
      scale: 1,
      mirrored: false,
    };
  });
  const measured = joined.flatMap(([geometry, { match, deviation, scale, mirrored }]) =>
    geometry.map((copy, i): DuplicateMember => ({
      ...fileOf(copy),
      match: match!,
      deviation,
      scale: 1 / scale,
      mirrored,
      ...(i > 0 && { copyOf: geometry[0].id }),
    })),
  );
  const rank = ({ match }: DuplicateMember): number => CLOSEST_FIRST.indexOf(match);
  const members = [...exact, ...measured].sort((a, b) => rank(a) - rank(b) || a.deviation - b.deviation);
  return { ids: [keep.id, ...members.map(({ id }) => id)], keep: fileOf(keep), members };
}
