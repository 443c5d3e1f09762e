import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * A private temporary folder. Large data passes between the server and its workers as files here, since
 * copying it through a message would hold up the event loop.
 */
export class Scratch {
  private readonly folder = join(tmpdir(), `octomatch-${randomUUID()}`);

  /** A path that is not yet in use. No part of it comes from a request. */
  async newPath(): Promise<string> {
    // Made each time, since the system clears out old temporary folders.
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return join(this.folder, randomUUID());
  }

  /** Never fails. What cannot be removed now goes with the folder. */
  async discard(path: string): Promise<void> {
    await rm(path).catch(() => {});
  }

  close(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
