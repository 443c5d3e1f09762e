// Builders add batches of jobs to one BullMQ queue. A worker pushes its reply on a list that only that
// build reads, so a finished job can be cleared at once, and builds that share a server never see each other's.
import type { Redis } from 'ioredis';
import { Packr } from 'msgpackr';
import { bytesOf } from '../../engine/kernels/kernel.js';
import type { Profile } from '../../engine/profile.js';
import type { Failure } from '../ingest/failure.js';
import type { FileJob, Outcome } from '../ingest/jobs/executor.js';

/** Rises whenever a request or a reply changes its form. */
export const PROTOCOL = 1;
export const PREFIX = 'octomatch';
export const QUEUE_NAME = 'extract';
/** Nothing reads BullMQ's log of events, which by default keeps ten thousand. */
export const EVENTS_KEPT = 100;
/** How long the replies and failed jobs of a build that died stay on the server. */
export const LEFTOVER_SECONDS = 600;

export const HEARTBEAT_MS = 2000;
const ALIVE_SECONDS = 10;
const WORKERS_KEY = `${PREFIX}:workers`;

export interface Request {
  protocol: number;
  replyTo: string;
  profile: Profile;
  jobs: FileJob[];
}

export type Reply = { batch: string; host: string } & ({ outcomes: Outcome[] } | { refusal: Failure });

const packr = new Packr({ useRecords: false });

/** Gives the reply with each signature's words passed through `convert`. */
function mapWords(reply: Reply, convert: (words: Uint16Array) => unknown): Reply {
  if ('refusal' in reply) return reply;
  const outcomes = reply.outcomes.map((outcome) => {
    if ('failure' in outcome || !outcome.shape) return outcome;
    const { signature } = outcome.shape;
    const words = convert(signature.words) as Uint16Array;
    return { ...outcome, shape: { ...outcome.shape, signature: { ...signature, words } } };
  });
  return { ...reply, outcomes };
}

export async function sendReply(redis: Redis, { replyTo }: Request, reply: Reply): Promise<void> {
  const bytes = packr.pack(mapWords(reply, bytesOf));
  const results = await redis.multi().rpush(replyTo, bytes).expire(replyTo, LEFTOVER_SECONDS).exec();
  for (const [error] of results ?? []) if (error) throw error;
}

export function decodeReply(bytes: Buffer): Reply {
  // Copied, since the words may start at an odd address.
  return mapWords(packr.unpack(bytes), (raw) => new Uint16Array(new Uint8Array(raw).buffer));
}

/** By the server's clock, since those of the machines may differ. */
const now = async (redis: Redis): Promise<number> => Number((await redis.time())[0]);

/** Says that a worker is there or, with no processes, that it has left. */
export async function announce(redis: Redis, worker: string, processes: number): Promise<void> {
  if (processes === 0) await redis.hdel(WORKERS_KEY, worker);
  else await redis.hset(WORKERS_KEY, worker, `${processes} ${await now(redis)}`);
}

/** How many extractions the workers that were lately heard from can run at once. */
export async function countProcesses(redis: Redis): Promise<number> {
  const [time, workers] = await Promise.all([now(redis), redis.hgetall(WORKERS_KEY)]);
  let total = 0;
  for (const [worker, note] of Object.entries(workers)) {
    const [processes, heard] = note.split(' ').map(Number);
    if (time - heard <= ALIVE_SECONDS) total += processes;
    else await announce(redis, worker, 0);
  }
  return total;
}
