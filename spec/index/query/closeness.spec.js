import test from 'ava';
import { GOOD_CLOSENESS } from 'octomatch';
import { readCalibration } from '#dist/index/query/calibration.js';
import { idOf, indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { familySignatures, plainProfile } from '../../helpers/signatures.js';

const [relative, ...members] = familySignatures(plainProfile, { count: 1501, spread: 0.3 });
const [stranger] = familySignatures(plainProfile, { count: 1, spread: 0.3, seed: 2 });
const best = async (index, signature, options) => (await index.search({ signature }, options))[0].closeness;

const collections = {
  'a small collection': members.slice(0, 100),
  'a large one': members,
  'one that is mostly copies of one shape': [...members.slice(0, 100), ...Array(1500).fill(members[3])],
  'one where every shape has many copies': Array(20).fill(members.slice(0, 60)).flat(),
};

for (const [name, signatures] of Object.entries(collections)) {
  test(`a relative is a good match and a stranger a poor one, in ${name}, under any matching`, async (t) => {
    const index = await indexOfSignatures(t, plainProfile, signatures);
    for (const matching of [{}, { localWeight: 0 }, { parts: 2, localWeight: 10 }]) {
      t.true((await best(index, relative, matching)) > GOOD_CLOSENESS);
      t.true((await best(index, stranger, matching)) < GOOD_CLOSENESS);
      t.is(await best(index, members[0], matching), 1);
    }
  });
}

test('there is no closeness until two shapes differ', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, [relative, relative]);
  t.is(await best(index, stranger), null);
  putSignatures(index, [stranger], 2);
  await index.optimize();
  t.is(await best(index, stranger), 1);
});

test('the collection is measured again only when much of it has changed', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, members.slice(0, 100));
  const first = readCalibration(index.store);
  await index.remove([idOf(0), idOf(1)]);
  t.deepEqual(readCalibration(index.store), first);
  putSignatures(index, members.slice(500, 550), 2);
  await index.optimize();
  t.notDeepEqual(readCalibration(index.store), first);
});

test('a damaged calibration stops no search, and is measured again', async (t) => {
  const index = await indexOfSignatures(t, plainProfile, members.slice(0, 50));
  index.store.write((writer) => {
    index.store.environment.records.putSync(Buffer.from('calibration\0'), Buffer.from('damaged'));
    writer.touch();
  });
  t.is(await best(index, members[0]), null);
  await index.optimize();
  t.is(await best(index, members[0]), 1);
});
