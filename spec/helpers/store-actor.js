// Another process, or thread, at work on an index: `store-actor.js <role> <index> [numbers..]`.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { ShapeIndex } from '#dist/index/shape-index.js';
import { idOf, putSignatures } from './indexes.js';
import { randomSignature } from './signatures.js';

const [role, path, ...numbers] = process.argv.slice(2);
const index = await ShapeIndex.open(path, { readOnly: role === 'holdReader' });
const { store, profile } = index;
const say = (line) => writeSync(1, `${line}\n`);
const hang = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000);

const roles = {
  /** Adds `count` shapes from number `first`, in commits of `batch`. */
  add(first, count, batch) {
    const signatures = Array(batch).fill(randomSignature(profile, first));
    for (let at = first; at < first + count; at += batch) putSignatures(index, signatures, at);
  },
  holdWriter() {
    store.write((writer) => {
      writer.put({ id: 'never committed' }, randomSignature(profile, 1));
      say('writing');
      hang();
    });
  },
  holdReader() {
    say(index.count);
    hang();
  },
  /** Replaces `count` shapes in one commit, and removes them in the next. */
  replaceAll(count) {
    putSignatures(index, Array(count).fill(randomSignature(profile, 2)));
    roles.removeAll(count);
  },
  removeAll(count) {
    store.write((writer) => Array.from({ length: count }, (_, i) => writer.remove(idOf(i))));
  },
  /** Removes ten shapes at a time until `least` are left, and says the count after each commit. */
  async shrink(least) {
    for (say(index.count); index.count > least; say(index.count))
      await index.remove(index.list({ limit: 10 }).entries.map(({ id }) => id));
  },
  /** Creates one index after another in this one's folder, and says the number of each before it starts. */
  async create(count) {
    for (let i = 0; i < count; i++) {
      say(i);
      await (await ShapeIndex.create(join(path, String(i)), { profile })).close();
    }
  },
  async rebuild(times) {
    for (let i = 0; i < times; i++) {
      say(index.count);
      await index.optimize({ rebuild: true });
    }
  },
};

await roles[role](...numbers.map(Number));
await index.close();
