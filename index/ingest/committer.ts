import type { Store } from '../store/store.js';
import type { Writer } from '../store/writer.js';

const BATCH_CHANGES = 1000;
const BATCH_MS = 1000;

/** Gathers changes into transactions, since each commit waits for the disk. A crash loses a second's work. */
export class Committer {
  private readonly store: Store;
  private changes: ((writer: Writer) => void)[] = [];
  private timer: NodeJS.Timeout | undefined;
  private failure: { error: unknown } | undefined;

  constructor(store: Store) {
    this.store = store;
  }

  /** Throws if an earlier commit has failed. */
  push(change: (writer: Writer) => void): void {
    this.changes.push(change);
    if (this.failure || this.changes.length >= BATCH_CHANGES) this.flush();
    else this.timer ??= setTimeout(() => this.commit(), BATCH_MS);
  }

  flush(): void {
    this.commit();
    if (this.failure) throw this.failure.error;
  }

  private commit(): void {
    const { changes } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.changes = [];
    if (this.failure || changes.length === 0) return;
    try {
      this.store.write((writer) => changes.forEach((change) => change(writer)));
    } catch (error) {
      this.failure = { error };
    }
  }
}
