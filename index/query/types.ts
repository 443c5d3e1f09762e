import type { OctomatchError } from '../../engine/errors.js';
import type { Unit } from '../../engine/formats/units.js';
import type { MeshInput, Vector3 } from '../../engine/mesh.js';
import type { Matching } from '../../engine/profile.js';
import type { Measures } from '../../engine/shape.js';
import type { Signature, SignatureValues } from '../../engine/signature.js';
import type { JobOptions } from '../progress.js';
import type { Metadata } from '../store/entry.js';

/** A model that has still to be extracted. The extension of `name` gives the format of `bytes`. */
export type Model = ({ path: string } | { bytes: Uint8Array; name: string } | { mesh: MeshInput }) & {
  /** As the option of that name, for this model alone. */
  units?: Unit;
};

/** A signature as extraction gives it, or as `describe` prints it. Vectors may lack fragments. */
export type AnySignature =
  Signature | { global: ArrayLike<number>; fragments?: SignatureValues<ArrayLike<number>>['fragments'] };

/** What to search with. A query by id leaves that shape out of its results. */
export type Query = { id: string } | Model | { signature: AnySignature; measures?: Measures };

export interface ExtractOptions {
  /** The unit of a model that states none. */
  units?: Unit;
  /** Extracts on the calling thread, which blocks it but starts no worker. */
  inProcess?: boolean;
  signal?: AbortSignal;
}

export type Scalar = string | number | boolean;

/** Every test that is given must hold. `min` and `max` include their ends; `above` and `below` do not. */
export interface Tests {
  is?: Scalar | Scalar[];
  not?: Scalar | Scalar[];
  min?: number;
  max?: number;
  above?: number;
  below?: number;
}

/** A value, a list of values of which one must be found, or tests. */
export type Condition = Scalar | Scalar[] | Tests;

/** Which shapes can be results. A shape must pass all that is given. */
export interface FilterOptions {
  /** Glob patterns for the end of the id, in any letter case. One that begins with `!` excludes. */
  match?: string | string[];
  /** The share by which each dimension may differ from the query's, such as 0.05. */
  sizeWithin?: number;
  /** A condition for each metadata key. */
  where?: Record<string, Condition>;
}

export interface SearchOptions extends Partial<Matching>, FilterOptions, ExtractOptions {
  k?: number;
  /** Finds the true k nearest, always. */
  exact?: boolean;
  /** The share of the true k nearest to find, on average. */
  recall?: number;
  /** Orders the results by the collection's own neighbourhoods. Distances stay exact, so they need not rise. */
  rerank?: boolean;
  maxDistance?: number;
  /** Gives identical copies as one result. */
  foldCopies?: boolean;
}

export interface BatchOptions extends SearchOptions, JobOptions {
  /** The most threads that search at once, the calling one included. By default, one a core. */
  threads?: number;
}

export interface SearchResult {
  id: string;
  distance: number;
  /**
   * 1 for the same shape, and 0 for shapes as unlike as two drawn from the collection at random. Below
   * `GOOD_CLOSENESS`, the result is a poor match. Null until the collection holds two different shapes.
   */
  closeness: number | null;
  /** The shape's dimensions, longest first. Null if it came as a signature. */
  extents: Vector3 | null;
  /** Null if the unit of `extents` is unknown. */
  unit: 'mm' | null;
  metadata?: Metadata;
  /** With `foldCopies`: the other ids of the same geometry. */
  copies?: string[];
  /** With `sizeWithin`: set if the size agrees only once an unknown unit is taken for inches or metres. */
  otherUnits?: true;
}

/** The results of one query in a batch, with the query's own dimensions. */
export interface Found extends Pick<SearchResult, 'extents' | 'unit'> {
  results: SearchResult[];
}

export type Answer = (Found & { error?: undefined }) | { results?: undefined; error: OctomatchError };
