import { readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { extname } from 'node:path';
import { OctomatchError } from '../../../engine/errors.js';
import { unreadable } from '../../../engine/file-errors.js';
import { failureOf, type Skipped } from '../failure.js';
import { isClutter, type Exclusion } from './exclude.js';
import {
  canonicalPath,
  childOf,
  isReadableName,
  isWithin,
  lineageOf,
  nativePath,
  realPath,
  textOf,
} from './paths.js';
import { identityOf, statsOf } from './versions.js';

/** Where a walk starts. */
export interface Start {
  /** Canonical. */
  path: string;
  isFolder: boolean;
  excludes: Exclusion;
}

/** A model or an archive. */
export interface Found<From extends Start = Start> {
  /** Canonical. */
  path: string;
  /** The path as seen from the start, links not followed. Patterns are matched against it. */
  route: string;
  stats: Stats;
  start: From;
  /** Whether another canonical path may lead to the same file. */
  mayHaveTwin: boolean;
}

interface Place<From> {
  path: string;
  route: string;
  start: From;
}

/** Gives `undefined` after each folder, so that a caller can pause in a tree that holds no models. */
type Walking<From extends Start> = Generator<Found<From> | undefined>;

function listFolder(path: string): [name: string, kind: Dirent][] {
  const entries = readdirSync(nativePath(path), { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\uFFFD')))
    return entries.map((entry) => [entry.name, entry]);
  const raw = readdirSync(nativePath(path), { withFileTypes: true, encoding: 'buffer' as BufferEncoding });
  return raw.map((entry) => [textOf(entry.name as unknown as Buffer), entry]);
}

/**
 * Finds the models and archives below some folders. Links are followed once the real trees are done, and
 * only to folders that no walk has covered, so that loops end without a record of every folder.
 * A file that several links lead to is found once for each.
 */
export class Walk<From extends Start = Start> {
  /** Files and folders that could not be looked at. */
  readonly skipped: Skipped[] = [];
  /** How many files were passed over, by extension. */
  readonly unsupported: Record<string, number> = {};
  /** Starts below which a listing failed or a link led nowhere, so that what lies behind is unknown. */
  readonly troubled: Set<string> = new Set();

  private readonly starts: From[];
  /** The folders that have a walk of their own. */
  private readonly tops: Set<string>;
  private readonly identities: Map<string, string> = new Map();
  private readonly links: Place<From>[] = [];

  /** `avoided` folders are not entered. */
  constructor(starts: From[], avoided: string[] = []) {
    this.starts = starts;
    for (const { path, isFolder } of starts) if (isFolder) this.identities.set(path, identityOf(path));
    this.tops = new Set([...this.identities.keys(), ...avoided]);
  }

  *files(): Walking<From> {
    for (const start of this.starts) {
      const place = { path: start.path, route: start.path, start };
      if (start.isFolder) yield* this.descend(place);
      else yield this.examine(place, true);
    }
    for (const link of this.links) yield* this.follow(link);
  }

  countUnsupported(name: string): void {
    const extension = extname(name).toLowerCase() || '(none)';
    this.unsupported[extension] = (this.unsupported[extension] ?? 0) + 1;
  }

  /** Throws if a starting folder has gone, or is another one now, as when a drive is unmounted. */
  checkStillThere(folders: Iterable<string> = this.identities.keys()): void {
    for (const folder of folders) {
      const identity = this.identities.get(folder);
      if (identity === undefined || identity === identityOf(folder)) continue;
      const advice = 'what was read until then is kept, and the same command resumes';
      throw new OctomatchError('ROOT_UNAVAILABLE', `${folder} vanished while it was read; ${advice}`);
    }
  }

  private *descend(top: Place<From>): Walking<From> {
    const { start } = top;
    for (const stack = [top]; stack.length > 0; yield undefined) {
      const folder = stack.pop()!;
      const below: Place<From>[] = [];
      for (const [name, kind] of this.attempt(folder, listFolder) ?? []) {
        const place = { path: childOf(folder.path, name), route: childOf(folder.route, name), start };
        if (isClutter(name) || this.tops.has(place.path) || start.excludes(place.route)) continue;
        if (kind.isDirectory()) below.push(place);
        else if (kind.isSymbolicLink()) this.links.push(place);
        else if (isReadableName(name)) yield this.examine(place, false);
        else this.countUnsupported(name);
      }
      while (below.length > 0) stack.push(below.pop()!);
    }
  }

  private *follow(link: Place<From>): Walking<From> {
    const stats = statsOf(link.path);
    if (!stats) {
      this.troubled.add(link.start.path);
      if (isReadableName(link.path)) yield this.examine(link, true);
      return;
    }
    const path = this.attempt(link, stats.isDirectory() ? realPath : canonicalPath);
    if (path === undefined) return;
    if (!stats.isDirectory()) {
      if (isReadableName(path)) yield this.examine({ ...link, path }, true);
      else this.countUnsupported(path);
      return;
    }
    // A link back up to a folder that holds the start is a loop, not a wish to read all that lies beside it.
    if (isWithin(path, link.start.path) || isWithin(path, link.path)) return;
    if ([...lineageOf(path)].some((folder) => this.tops.has(folder))) return;
    this.tops.add(path);
    yield* this.descend({ ...link, path });
  }

  private examine(place: Place<From>, mayBeLinked: boolean): Found<From> | undefined {
    const stats = this.attempt(place, (path) => {
      const stats = statSync(nativePath(path));
      if (!stats.isFile()) throw new Error('it is not a regular file');
      return stats;
    });
    return stats && { ...place, stats, mayHaveTwin: mayBeLinked || stats.nlink > 1 };
  }

  private attempt<T>({ path, start }: Place<From>, look: (path: string) => T): T | undefined {
    try {
      return look(path);
    } catch (cause) {
      this.checkStillThere([start.path]);
      this.troubled.add(start.path);
      this.skipped.push({ path, ...failureOf(unreadable(cause), path) });
      return undefined;
    }
  }
}
