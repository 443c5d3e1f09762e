import { statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { OctomatchError } from '../../../engine/errors.js';
import { unreadable } from '../../../engine/file-errors.js';
import { MODEL_EXTENSIONS } from '../../../engine/formats/read-mesh.js';
import type { Unit } from '../../../engine/formats/units.js';
import type { Store } from '../../store/store.js';
import type { Table } from '../../store/table.js';
import { errorOf, failureOf, type Skipped } from '../failure.js';
import { exclusionOf, isClutter, isLeftOut, type Exclusion } from '../files/exclude.js';
import { canonicalPath, isReadableName, lineageOf, nativePath, realPath } from '../files/paths.js';
import { hasLeft, statsOf } from '../files/versions.js';
import type { Start } from '../files/walk.js';
import type { FileRef } from '../source.js';
import type { BuildOptions } from './options.js';

/** What a root remembers. */
interface Settings {
  exclude?: string[];
  units?: Unit;
}

export type Root = Start & Settings;

/** A path that was given, made canonical. */
export interface Given {
  path: string;
  isFolder: boolean;
}

/** Throws, with the path first, if there is nothing at it. */
export function locateRoot(path: string): Given {
  try {
    const isFolder = statSync(nativePath(path)).isDirectory();
    return { path: isFolder ? realPath(path) : canonicalPath(path), isFolder };
  } catch (cause) {
    throw errorOf({ code: 'ROOT_UNAVAILABLE', reason: unreadable(cause).message }, path);
  }
}

/** The folders and single files that an index was built from, and those that one build visits. */
export class Roots {
  /** Few, so all are held in memory. */
  readonly folders: Map<string, Settings>;
  /** There may be one for every shape, so these are only looked up. */
  readonly files: Table<Settings>;
  /** What this build visits, by path. */
  readonly chosen: Map<string, Given & Settings> = new Map();
  /** Paths that were given and cannot be used. */
  readonly skipped: Skipped[] = [];

  private readonly folderTable: Table<Settings>;
  /** Spares a look-up for every file of the usual index, which has folders alone. */
  private hasFiles: boolean;
  private readonly changes: (() => void)[] = [];
  private latest: { folder: string; around: string[] } | undefined;

  constructor(store: Store) {
    this.folderTable = store.table('root folders');
    this.folders = new Map(this.folderTable.entries());
    this.files = store.table('root files');
    const [anyFile] = this.files.entries();
    this.hasFiles = anyFile !== undefined;
  }

  /** Whether `save` has anything to write. */
  get changed(): boolean {
    return this.changes.length > 0;
  }

  /** Call inside `Store.write`. */
  save(): void {
    for (const change of this.changes.splice(0)) change();
  }

  /** Chooses the given paths and the roots inside them or, if there are none, all that are remembered. */
  async choose(paths: Given[], options: BuildOptions): Promise<void> {
    if (paths.length === 0 && !options.files) return this.chooseRemembered(options);
    const excludes = await exclusionOf(options.exclude ?? [], process.cwd());
    const all = [...paths, ...this.locateListed(options.files ?? [], excludes)];
    const folders = new Set(all.filter(({ isFolder }) => isFolder).map(({ path }) => path));
    const isInside = (path: string): boolean => [...lineageOf(path)].slice(1).some((up) => folders.has(up));

    all.forEach(({ path, isFolder }, i) => {
      if (isFolder ? isInside(path) : isClutter(basename(path)) || excludes(path)) return;
      if (isFolder || isReadableName(path)) return this.adopt({ path, isFolder }, options);
      const reason = `its extension is not supported; expected one of ${MODEL_EXTENSIONS.join(', ')}, .zip`;
      if (i < paths.length || !isInside(path))
        this.skipped.push({ path, code: 'UNSUPPORTED_FORMAT', reason });
    });
    for (const path of [...this.folders.keys()]) {
      if (isInside(path) && !hasLeft(path))
        this.adopt({ path, isFolder: true }, folders.has(path) ? options : {});
    }
  }

  /** What was chosen, single files first, each with the patterns that hold for it. */
  async starts(): Promise<Root[]> {
    const made = new Map<string, Exclusion>();
    const exclusion = async (patterns: string[] = [], base: string): Promise<Exclusion> => {
      const key = [base, ...patterns].join('\0');
      if (!made.has(key)) made.set(key, await exclusionOf(patterns, base));
      return made.get(key)!;
    };
    const starts: Root[] = [];
    for (const root of this.chosen.values()) {
      if (!root.isFolder) {
        if (statsOf(root.path) || !hasLeft(root.path))
          starts.push({ ...root, excludes: await exclusion(root.exclude, sep) });
        continue;
      }
      const around = [...lineageOf(root.path)].filter((path) => this.folders.has(path));
      const all = await Promise.all(
        around.map((path) => exclusion(this.folders.get(path)!.exclude, dirname(path))),
      );
      starts.push({ ...root, excludes: (path) => all.some((excludes) => excludes(path)) });
    }
    return starts.sort((a, b) => Number(a.isFolder) - Number(b.isFolder));
  }

  /** The remembered folders that hold a file, innermost first. */
  around(path: string): string[] {
    const folder = dirname(path);
    if (this.latest?.folder !== folder) {
      this.latest = { folder, around: [...lineageOf(folder)].filter((each) => this.folders.has(each)) };
    }
    return this.latest.around;
  }

  /** How to read a file. The roots that hold it decide, so that it is the same whichever link led to it. */
  refOf(path: string, start: Root): FileRef {
    const around = this.around(path);
    const inherited = around.map((folder) => this.folders.get(folder)!.units).find(Boolean);
    const own = start.path === path ? start.units : this.hasFiles ? this.files.get(path)?.units : undefined;
    const units = own ?? (around.length > 0 ? inherited : start.units);
    return { path, root: around.at(-1) ?? start.path, ...(units && { units }) };
  }

  forget({ path, isFolder }: Given): void {
    if (isFolder) this.folders.delete(path);
    this.latest = undefined;
    this.changes.push(() => (isFolder ? this.folderTable : this.files).delete(path));
  }

  private chooseRemembered(options: BuildOptions): void {
    for (const [path, settings] of [...this.folders]) {
      const isFolder = statsOf(path)?.isDirectory();
      if (isFolder && !hasLeft(path)) {
        this.adopt({ path, isFolder }, options);
      } else if (isFolder) {
        // The folder has moved, and left a link behind.
        this.forget({ path, isFolder });
        this.adopt(locateRoot(path), { ...settings, ...settingsOf(options, settings) });
      } else if (this.around(path).length > 0) {
        this.forget({ path, isFolder: true });
      } else {
        const advice = 'bring it back, build from where it is now, or drop its shapes with --forget';
        throw new OctomatchError('ROOT_UNAVAILABLE', `the root ${path} is not there; ${advice}`);
      }
    }
    for (const [path] of this.files.entries()) this.adopt({ path, isFolder: false }, options);
  }

  private *locateListed(files: string[], excludes: Exclusion): Generator<Given> {
    for (const path of files) {
      if (isLeftOut('.', relative('.', path).split(sep), (route) => excludes(resolve(route)))) continue;
      try {
        yield locateRoot(path);
      } catch (error) {
        this.skipped.push({ path: resolve(path), ...failureOf(error, path), code: 'UNREADABLE_FILE' });
      }
    }
  }

  private adopt(root: Given, options: BuildOptions): void {
    const table = root.isFolder ? this.folderTable : this.files;
    const before = table.get(root.path);
    const settings = settingsOf(options, before);
    this.chosen.set(root.path, { ...root, ...settings });
    if (root.isFolder) this.folders.set(root.path, settings);
    else this.hasFiles = true;
    this.latest = undefined;
    if (!isDeepStrictEqual(before, settings)) this.changes.push(() => table.set(root.path, settings));
  }
}

function settingsOf(options: BuildOptions, before: Settings = {}): Settings {
  const { exclude = before.exclude, units = before.units } = options;
  return { ...(exclude?.length && { exclude }), ...(units && { units }) };
}
