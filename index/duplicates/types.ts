import type { MatchOptions, Verdict } from '../../engine/geometry/alignment/verdict.js';
import type { SourceState } from '../ingest/files/read-source.js';
import type { JobOptions } from '../progress.js';
import type { ShapeIndex } from '../shape-index.js';

export interface DuplicateOptions extends MatchOptions, JobOptions {
  /** Finds only what the index shares with this one, which then holds each group's file to keep. */
  against?: ShapeIndex;
  /** How many pairs are measured at once. The default is one a core. */
  workers?: number;
}

/** How a shape's file stands on disk now. `no file` is for a shape that was added as bytes or as a mesh. */
export type FileStatus = SourceState | 'no file';

/** Only `same bytes` and `identical` say that the kept file can stand in for a member. */
export type DuplicateMatch = 'same bytes' | Verdict;

export interface DuplicateFile {
  id: string;
  /** Unless it is `current`, all else describes the shape as it was indexed. */
  status: FileStatus;
  /** The size of the model's file, or null without one. */
  bytes: number | null;
  /** Set if the shape is in the `against` index. */
  against?: true;
}

export interface DuplicateMember extends DuplicateFile {
  match: DuplicateMatch;
  /** No point of either surface lies farther than this from the other, as a share of the diagonal. */
  deviation: number;
  /** The member's size over that of the kept file. */
  scale: number;
  mirrored: boolean;
  /** An earlier member that lists the very same triangles, where the kept file does not. */
  copyOf?: string;
}

export interface DuplicateGroup {
  /** The kept file's id, and then the members'. */
  ids: string[];
  keep: DuplicateFile;
  /** Each was confirmed against `keep`, which is not among them. */
  members: DuplicateMember[];
}

export interface DuplicateReport {
  /** Largest first. No shape is in two. */
  groups: DuplicateGroup[];
  /** Shapes that may be copies of `like`, but have no current file to measure. */
  unconfirmed: (DuplicateFile & { like: string })[];
  /** Ids that were left out because they name the same file as another: by a hard link, or in both indexes. */
  sameFiles: { id: string; sameAs: string }[];
  /** How many shapes were looked at. */
  shapes: number;
  /** How many more came as signatures, and so have no geometry to compare. */
  withoutGeometry: number;
  /** How many pairs were measured now, and how many were known from an earlier run. */
  pairs: { measured: number; remembered: number };
}
