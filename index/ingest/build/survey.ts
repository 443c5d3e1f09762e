import type { Pace } from '../../pace.js';
import type { Store } from '../../store/store.js';
import type { Committer } from '../committer.js';
import { failureOf, type Failure, type Skipped } from '../failure.js';
import { listMembers, modelsAmong, type Members } from '../files/members.js';
import { isArchiveName } from '../files/paths.js';
import { hasLeft, identityOf, isCurrent, versionOf } from '../files/versions.js';
import type { Found, Walk } from '../files/walk.js';
import { nameOf, type FileRef } from '../source.js';
import type { KnownFailure, Ledger } from './ledger.js';
import type { BuildOptions, BuildReport } from './options.js';
import type { Root, Roots } from './roots.js';

/** What the steps of one build share. */
export interface Context {
  store: Store;
  ledger: Ledger;
  roots: Roots;
  walk: Walk<Root>;
  /** Drops its changes on a dry run. */
  committer: Pick<Committer, 'push' | 'flush'>;
  options: BuildOptions;
  report: BuildReport;
}

/** A model that is new or may have changed. */
export interface Task {
  file: FileRef;
  bytes: number;
  version: string;
  inode: number;
  /** The path of the root whose walk found it. */
  start: string;
}

function wouldFailAgain(
  failed: KnownFailure,
  file: FileRef,
  { retry, timeoutSeconds }: BuildOptions,
): boolean {
  const hasNewTimeout = timeoutSeconds !== undefined && timeoutSeconds !== failed.timeoutSeconds;
  if (retry || (hasNewTimeout && failed.code === 'LIMIT_EXCEEDED')) return false;
  return failed.units === file.units && failed.root === file.root;
}

/** Holds the files on disk against the index, reading none of them. */
export class Survey {
  /** By id. */
  readonly skipped: Map<string, Skipped> = new Map();
  /** How many shapes have been met or written. */
  metCount: number = 0;

  private readonly context: Context;
  /** One byte a slot, so that a shape costs no more memory than that once it is committed. */
  private met: Uint8Array = new Uint8Array(0);
  /** The ids of tasks that are not yet committed. */
  private readonly pending: Set<string> = new Set();
  /** The identities of files that have, or may have, several paths. */
  private readonly twins: Set<string> = new Set();

  constructor(context: Context) {
    this.context = context;
  }

  /** Folders are read with blocking calls, which cost a fraction of the others, so `pace` lets the rest run. */
  async *tasks(pace: Pace): AsyncGenerator<Task> {
    const progress = { stage: 'scanning', done: 0 };
    for (const found of this.context.walk.files()) {
      await pace({ ...progress });
      const path = found && this.pathOf(found);
      if (!found || !path) continue;
      progress.done++;
      const file = this.context.roots.refOf(path, found.start);
      const members = isArchiveName(path) ? await this.membersOf({ ...found, path }) : undefined;
      for (const [member, bytes] of members ?? [[undefined, found.stats.size] as const]) {
        if (member !== undefined) await pace({ ...progress });
        const task = this.taskOf(member === undefined ? file : { ...file, member }, bytes, found);
        if (task) yield task;
      }
    }
  }

  hasMet(slot: number): boolean {
    return this.met[slot] === 1;
  }

  /** Call once a task's shape is written. */
  settle(id: string): void {
    this.pending.delete(id);
    this.meet(this.context.store.slotOf(id)!);
  }

  skip(id: string, { code, reason }: Failure): void {
    this.pending.delete(id);
    this.skipped.set(id, { path: id, code, reason });
  }

  meet(slot: number): void {
    if (slot >= this.met.length) {
      const grown = new Uint8Array(2 * slot + 1024);
      grown.set(this.met);
      this.met = grown;
    }
    this.metCount += 1 - this.met[slot];
    this.met[slot] = 1;
  }

  /** The path that a file is indexed under, or nothing if this build has met it under another. */
  private pathOf({ path, stats, mayHaveTwin }: Found): string | undefined {
    if (!mayHaveTwin) return path;
    const { store, ledger } = this.context;
    const identity = identityOf(path);
    if (this.twins.has(identity)) return undefined;
    this.twins.add(identity);
    const isKnown = (path: string): boolean =>
      (store.slotOf(path) ?? ledger.archives.get(path)) !== undefined;
    if (isKnown(path)) return path;
    const isTwin = (other: string): boolean =>
      identityOf(other) === identity && !hasLeft(other) && isKnown(other);
    return ledger.pathsOf(stats.ino).find(isTwin) ?? path;
  }

  private async membersOf(found: Found): Promise<Members> {
    const { ledger, committer, walk } = this.context;
    const { path, stats, start } = found;
    const version = versionOf(stats);
    const known = ledger.archives.get(path);
    if (known?.version === version) return modelsAmong(known.members, found, walk);
    let members: Members;
    try {
      members = await listMembers(found);
    } catch (error) {
      walk.checkStillThere([start.path]);
      this.skip(path, failureOf(error, path));
      return [];
    }
    committer.push(() => {
      ledger.archives.set(path, { version, members });
      ledger.noteInode(stats.ino, path);
    });
    return modelsAmong(members, found, walk);
  }

  private taskOf(file: FileRef, bytes: number, { stats, start }: Found): Task | void {
    const { store, ledger, report, options } = this.context;
    const id = nameOf(file);
    if (this.pending.has(id) || this.skipped.has(id)) return;
    const version = versionOf(stats);
    const slot = store.slotOf(id);
    if (slot !== undefined) {
      if (this.hasMet(slot)) return;
      this.meet(slot);
      const { source } = store.entry(slot);
      // A shape with no source, such as an imported one, is this file's by its id, and is read anew.
      if (source && source.path !== file.path) {
        return this.skip(id, { code: 'INVALID_ARGUMENT', reason: 'its id belongs to another shape' });
      }
      if (source && isCurrent(source, version) && (source.units === file.units || !source.built))
        return void report.unchanged++;
    }
    const failed = ledger.failures.get(id);
    if (failed && wouldFailAgain(failed, file, options) && isCurrent(failed, version))
      return this.skip(id, failed);
    this.pending.add(id);
    return { file, bytes, version, inode: stats.ino, start: start.path };
  }
}
