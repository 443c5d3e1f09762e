import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import type { Shape, Unit } from '../index/index.js';
import { Refusal } from './errors.js';
import { Gate } from './jobs/gate.js';
import type { Lanes } from './jobs/lanes.js';
import type { Model } from './jobs/model.js';
import { LIMITS } from './limits.js';
import type { Settings } from './options.js';
import type { Scratch } from './scratch.js';

export interface Upload {
  model: Model & { file: string };
  shape: Shape;
}

/** Receives models onto disk and extracts them. It keeps the latest for a while, so none is sent twice. */
export class Uploads {
  private readonly lanes: Lanes;
  private readonly scratch: Scratch;
  private readonly maxBytes: number;
  private readonly small: Gate;
  private readonly large: Gate;
  private readonly kept: LRUCache<string, Upload>;

  constructor(lanes: Lanes, scratch: Scratch, { maxUploadBytes, maxWaiting }: Settings) {
    this.lanes = lanes;
    this.scratch = scratch;
    this.maxBytes = maxUploadBytes;
    this.small = new Gate(LIMITS.smallUploadsAtOnce, maxWaiting);
    this.large = new Gate(LIMITS.largeUploadsAtOnce, 0);
    this.kept = new LRUCache({
      max: LIMITS.keptUploads,
      maxSize: Math.max(LIMITS.keptUploadBytes, maxUploadBytes),
      sizeCalculation: ({ model }) => model.bytes,
      ttl: LIMITS.keptUploadMs,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose: (upload) => void this.discard(upload),
    });
  }

  /** The caller must then `keep` or `discard` the upload. */
  async receive(
    body: IncomingMessage,
    about: { name: string; units?: Unit },
    signal: AbortSignal,
  ): Promise<Upload> {
    const declared = Number(body.headers['content-length']);
    this.checkSize(declared);
    const gate = declared <= LIMITS.smallModelBytes ? this.small : this.large;
    return gate.pass(async () => {
      const file = await this.scratch.newPath();
      try {
        const model = { name: about.name, units: about.units, file, bytes: await this.save(body, file) };
        return { model, shape: await this.lanes.forModel(model).run('extract', model, { signal }) };
      } catch (error) {
        await this.scratch.discard(file);
        throw error;
      }
    }, signal);
  }

  /** Gives the upload's key, which nobody can guess. */
  keep(upload: Upload): string {
    const key = randomUUID();
    this.kept.set(key, upload);
    return key;
  }

  get(key: string): Upload {
    const upload = this.kept.get(key);
    if (upload) return upload;
    throw new Refusal('EXPIRED', 'the server no longer keeps this upload; send the file again');
  }

  discard({ model }: Upload): Promise<void> {
    return this.scratch.discard(model.file);
  }

  private checkSize(bytes: number): void {
    if (bytes > this.maxBytes) {
      throw new Refusal(
        'LIMIT_EXCEEDED',
        `the upload has at least ${bytes} bytes; the limit is ${this.maxBytes}`,
      );
    }
  }

  private async save(body: IncomingMessage, file: string): Promise<number> {
    let bytes = 0;
    const checkSize = this.checkSize.bind(this);
    async function* counted(): AsyncGenerator<Buffer> {
      // Destroying the request would close the connection before a refusal could be sent.
      for await (const chunk of body.iterator({ destroyOnReturn: false })) {
        checkSize((bytes += chunk.length));
        yield chunk;
      }
    }
    await pipeline(counted(), createWriteStream(file)).finally(() => body.resume());
    return bytes;
  }
}
