// Makes a large synthetic index by mixing the signatures of a corpus index, each from two shapes of one parent.
// Prints the time and the most private memory that this took.
//
//   node dist/bench/mix.js <corpus index> <new index> <count>
import { createRandom } from '../engine/random.js';
import { ShapeIndex, type AddInput } from '../index/index.js';
import { watchPrivateMemory } from './private-memory.js';

const [from, to, count] = process.argv.slice(2);
const source = await ShapeIndex.open(from, { readOnly: true });
const { store } = source;
const families = new Map<string, number[]>();
for (const [slot, { id }] of store.entries()) {
  const parent = id.slice(id.lastIndexOf('-of-'));
  families.set(parent, [...(families.get(parent) ?? []), slot]);
}

function* mixtures(): Generator<AddInput> {
  const random = createRandom(1);
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const all = [...families.values()];
  for (let i = 0; i < Number(count); i++) {
    const family = pick(all);
    const slot = pick(family);
    const signature = store.signature(slot);
    const { words } = store.signature(pick(family));
    const share = 0.1 + 0.4 * random();
    for (let at = 0; at < words.length; at++)
      signature.words[at] += share * (words[at] - signature.words[at]);
    yield { id: `synthetic-${i}`, signature, measures: store.entry(slot).measures };
  }
}

const peak = watchPrivateMemory();
const index = await ShapeIndex.create(to, { profile: source.profile });
let stage = '';
const { added } = await index.add(mixtures(), {
  onProgress(progress) {
    if (progress.stage !== stage)
      console.log(`${(performance.now() / 1000).toFixed(0)} s: ${(stage = progress.stage)}`);
  },
});
console.log(
  `${(performance.now() / 1000).toFixed(0)} s: ${added} shapes, at most ${await peak()} MB of private memory`,
);
await Promise.all([index.close(), source.close()]);
