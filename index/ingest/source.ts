import type { Unit } from '../../engine/formats/units.js';

/** Where a model lies, and how to read it. */
export interface FileRef {
  /** The file on disk: the model itself, or the ZIP archive that holds it. */
  path: string;
  /** The model's name inside the archive. */
  member?: string;
  /** The folder that side files must lie in. The default is the model's own. */
  root?: string;
  /** The unit of a file whose format states none. */
  units?: Unit;
}

/** Tells whether the files of a model are as they were, without reading them. See `versionOf`. */
export interface Versions {
  /** Of the file at `path`. */
  version: string;
  /** The path and version of each file that the model names, such as the buffer of a glTF file. */
  sideFiles?: [string, string][];
}

/** The file that a shape came from, as it was when it was read. */
export interface Source extends FileRef, Versions {
  /** The size of the model, unpacked and without its side files. */
  bytes: number;
  modifiedMs: number;
  /** Equal for two models of the same bytes, side files included. */
  contentHash: string;
  /** Set if a build found the file. Only such shapes are pruned, or follow a file that moves. */
  built?: true;
}

/** The id of a file whose path has no links left in it, such as `/parts/pack.zip!/lid.stl`. */
export function nameOf({ path, member }: FileRef): string {
  return member === undefined ? path : `${path}!/${member}`;
}
