// Builds the links of an HNSW graph with hnswlib-node, which hands them over only as a file.
import { closeSync, openSync, readdirSync, readSync, rmSync, statSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import hnswlib from 'hnswlib-node';
import { OctomatchError } from '../../engine/errors.js';
import { LINKS, NONE } from '../../engine/kernels/graph.js';
import { forEachPaced } from '../pace.js';
import type { JobOptions } from '../progress.js';

/** Links are chosen on the leading values of the keys, which hold most of their variance. */
const LINKED_VALUES = 64;
const CONSTRUCTION_BEAM = 100;
const M = LINKS / 2;
const SCRATCH_FILE = /^graph-.*\.tmp$/;
const ABANDONED_MS = 600_000;

// The file, as `saveIndex` in hnswalg.h writes it, in 32-bit words: a header; for each node a count, 2M links,
// the point and a 64-bit label; then for each node the bytes of its upper levels, each a count and M links.
const HEADER_WORDS = 24;
const NODE_WORDS = 1 + 2 * M + LINKED_VALUES + 2;
const NODES_PER_READ = 4096;

export interface Links {
  /** `LINKS` words a node. */
  bottom: Uint32Array;
  /** For each node that reaches higher, its links on levels 1 and up. */
  upper: Map<number, Uint32Array[]>;
}

function listAt(words: Uint32Array, at: number): Uint32Array {
  return words.subarray(at + 1, at + 1 + (words[at] & 0xffff));
}

function readLinks(file: number, fileBytes: number, nodes: number): Links {
  // hnswlib-node reports success after a short write, so every read checks its length.
  const short = (): Error =>
    new OctomatchError('DISK_FULL', 'the graph could not be saved: the disk is full');
  const read = (count: number): Uint32Array => {
    const words = new Uint32Array(count);
    if (readSync(file, words) !== words.byteLength) throw short();
    return words;
  };
  read(HEADER_WORDS);
  const bottom = new Uint32Array(nodes * LINKS).fill(NONE);
  for (let first = 0; first < nodes; first += NODES_PER_READ) {
    const count = Math.min(NODES_PER_READ, nodes - first);
    const words = read(count * NODE_WORDS);
    for (let i = 0; i < count; i++) bottom.set(listAt(words, i * NODE_WORDS), (first + i) * LINKS);
  }
  const rest = read(Math.floor(fileBytes / 4) - HEADER_WORDS - nodes * NODE_WORDS);
  const upper: Links['upper'] = new Map();
  for (let node = 0, at = 0; node < nodes; node++) {
    const words = rest[at++] / 4;
    if (!(at + words <= rest.length)) throw short();
    const levels = Array.from({ length: words / (M + 1) }, (_, level) => listAt(rest, at + level * (M + 1)));
    if (levels.length > 0) upper.set(node, levels);
    at += words;
  }
  return { bottom, upper };
}

/** Clears away what a killed process left. A file in use is only seconds old. */
function removeAbandoned(directory: string): void {
  for (const name of readdirSync(directory).filter((name) => SCRATCH_FILE.test(name))) {
    const modified = statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > ABANDONED_MS) rmSync(join(directory, name), { force: true });
  }
}

/** Links `nodes` keys, numbered from 0. `directory` takes a scratch file. */
export async function buildLinks(
  nodes: number,
  keyOf: (node: number) => Int8Array,
  directory: string,
  job: JobOptions,
): Promise<Links> {
  const graph = new hnswlib.HierarchicalNSW('l2', LINKED_VALUES);
  const path = join(directory, `graph-${randomUUID()}.tmp`);
  let file: number | undefined;
  try {
    graph.initIndex(nodes, M, CONSTRUCTION_BEAM);
    const point = new Array<number>(LINKED_VALUES);
    await forEachPaced(Array(nodes).keys(), { ...job, stage: 'linking', total: nodes }, (node) => {
      const key = keyOf(node);
      for (let i = 0; i < LINKED_VALUES; i++) point[i] = key[i];
      graph.addPoint(point, node);
    });
    removeAbandoned(directory);
    file = openSync(path, 'wx+');
    graph.writeIndexSync(path);
    // Starting afresh is the only way to free the native memory before the collector runs.
    graph.initIndex(1);
    return readLinks(file, statSync(path).size, nodes);
  } finally {
    if (file !== undefined) closeSync(file);
    rmSync(path, { force: true });
  }
}
