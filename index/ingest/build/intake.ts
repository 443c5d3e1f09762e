import { extname } from 'node:path';
import type { Shape } from '../../../engine/shape.js';
import type { Entry } from '../../store/entry.js';
import type { FailedReading } from '../files/read-source.js';
import type { Executor, Outcome } from '../jobs/executor.js';
import { nameOf, type Source } from '../source.js';
import { Moves } from './moves.js';
import type { Context, Survey, Task } from './survey.js';

/** Whether reading the two would give one mesh. */
function readsAlike(a: Source, b: Source): boolean {
  const format = (source: Source): string => extname(nameOf(source)).toLowerCase();
  return a.contentHash === b.contentHash && a.units === b.units && format(a) === format(b);
}

/** Takes new and changed files into the index, extracting only those whose content it does not hold. */
export class Intake {
  private readonly context: Context;
  private readonly survey: Survey;
  private readonly executor: Executor;
  /** Absent if the index was empty, when nothing can have moved. */
  private readonly moves: Moves | undefined;

  constructor(context: Context, survey: Survey, executor: Executor) {
    this.context = context;
    this.survey = survey;
    this.executor = executor;
    if (context.store.state.count > 0) this.moves = new Moves(context.ledger);
  }

  async take(task: Task, signal: AbortSignal): Promise<void> {
    const { store, ledger, options, report } = this.context;
    const { file, bytes } = task;
    const id = nameOf(file);
    const run = (probe: boolean): Promise<Outcome> =>
      this.executor.run({ file, size: bytes, probe }, store.profile, signal);

    // The shape that this file takes the place of: its own, or the one it had under another name.
    let former = ledger.entryOf(id);
    if (former ? former.source?.bytes === bytes : this.moves && ledger.knowsSize(bytes)) {
      const probed = await run(true);
      if ('failure' in probed) return this.fail(task, probed);
      former ??= await this.moves!.claim(id, probed.source!, task.inode);
      if (former?.source && readsAlike(former.source, probed.source!)) {
        report[former.id === id ? 'unchanged' : 'moved']++;
        return this.write(task, probed.source!, former);
      }
    }
    const outcome = options.dryRun ? undefined : await run(false);
    if (outcome && 'failure' in outcome) return this.fail(task, outcome);
    report[!former ? 'added' : former.id === id ? 'updated' : 'moved']++;
    this.write(task, outcome?.source, former, outcome?.shape);
  }

  /** Without a shape, the file keeps the signature of `former`. */
  private write(task: Task, read: Source | undefined, former?: Entry, shape?: Shape): void {
    const { store, ledger, committer } = this.context;
    const id = nameOf(task.file);
    const slot = former && store.slotOf(former.id);
    if (slot !== undefined) this.survey.meet(slot);
    committer.push((writer) => {
      // Read again, since another process may have changed it or its metadata meanwhile.
      const before = ledger.entryOf(id) ?? (former && ledger.entryOf(former.id));
      if (!shape && before?.source?.contentHash !== read!.contentHash) return;
      // The version is the survey's, taken before the file was read: another machine may see other times.
      const source: Source = { ...read!, ...task.file, version: task.version };
      if (!before?.source || before.source.built) source.built = true;
      const entry = { id, source, measures: (shape ?? before)!.measures, metadata: before?.metadata };
      if (before) {
        ledger.unnote(before);
        writer.update(before.id, entry);
      }
      if (shape) writer.put(entry, shape.signature);
      ledger.note(entry);
      ledger.noteInode(task.inode, source.path);
      ledger.failures.delete(id);
      this.survey.settle(id);
    });
  }

  private fail({ file, version, start }: Task, { failure, versions }: FailedReading): void {
    const { ledger, committer, walk, options } = this.context;
    const id = nameOf(file);
    const known = {
      ...file,
      ...failure,
      version,
      sideFiles: versions?.sideFiles,
      timeoutSeconds: options.timeoutSeconds,
    };
    // Permissions and network faults pass without the file changing, so those are not remembered.
    if (failure.code === 'UNREADABLE_FILE') walk.checkStillThere([start]);
    else committer.push(() => ledger.failures.set(id, known));
    this.survey.skip(id, failure);
  }
}
