import test from 'ava';
import { parseFilter } from 'octomatch';
import { indexOfEntries } from '../../helpers/entries.js';
import { plainProfile, randomSignature } from '../../helpers/signatures.js';

const signature = randomSignature(plainProfile, 999);
const measuresOf = (extents, unit) => ({
  triangles: 1,
  area: 1,
  extents,
  spreads: extents,
  radius: 1,
  unit,
  geometryHash: '',
});

async function admitted(index, options, measures) {
  const results = await index.search({ signature, measures }, { k: 100, ...options });
  return results.map(({ id, otherUnits }) => (otherUnits ? `${id}?` : id)).sort();
}

test('a pattern matches the end of a path or a folder in it, in any letter case', async (t) => {
  const ids = [
    '/m/.old/Lid.STL',
    '/m/box (1) [v2].stl',
    '/m/gears/a.obj',
    '/m/gears/big/b.stl',
    '/m/p.zip!/c+d.stl',
    'P-1',
  ];
  const index = await indexOfEntries(
    t,
    ids.map((id) => ({ id })),
  );
  const cases = [
    ['*.stl', [0, 1, 3, 4]],
    ['gears', [2, 3]],
    ['gears/', [2, 3]],
    ['gears/*.obj', [2]],
    ['/m/**/b.*', [3]],
    ['/m/gears', [2, 3]],
    ['/gears', []],
    ['box (1) [v2].stl', [1]],
    ['p.zip!/c+?.stl', [4]],
    ['p-*', [5]],
    [
      ['*.{obj,stl}', '!gears/big', '!.old'],
      [1, 2, 4],
    ],
    ['!m', [5]],
  ];
  for (const [match, expected] of cases)
    t.deepEqual(
      await admitted(index, { match }),
      expected.map((i) => ids[i]),
      `${match}`,
    );
});

test('conditions compare text, numbers and lists', async (t) => {
  const index = await indexOfEntries(t, [
    { id: 'a', metadata: { Material: 'Steel', mass: '1.50', part: '007', tags: ['x', 'y'] } },
    { id: 'b', metadata: { material: 'brass', mass: 3, part: '7', price: '1,234' } },
    { id: 'c', metadata: { material: 'nylon', mass: 'n/a' } },
    { id: 'd' },
  ]);
  const cases = [
    ['material=steel', 'a'],
    [['material = steel', 'material=brass'], 'ab'],
    ['material!=steel', 'bcd'],
    ['material=', 'd'],
    ['mass=1.5', 'a'],
    ['mass<3', 'a'],
    [['mass>1.5', 'mass<=3'], 'b'],
    ['part=7', 'b'],
    [['tags=y', 'mass>=1'], 'a'],
  ];
  for (const [where, expected] of cases)
    t.deepEqual(await admitted(index, parseFilter({ where })), [...expected], `${where}`);
  t.deepEqual(await admitted(index, { where: { mass: [3, 1.5] } }), ['a', 'b']);
  await t.throwsAsync(admitted(index, { where: { price: { min: 2 } } }), { message: /'1,234'/ });
});

test('a condition on a key that no shape has is refused, with the keys that there are', async (t) => {
  const index = await indexOfEntries(t, [
    { id: 'a', metadata: { status: 'obsolete', mass: 2 } },
    { id: 'b' },
  ]);
  for (const where of ['staus=obsolete', 'staus!=obsolete', 'staus<2', 'constructor!=']) {
    await t.throwsAsync(admitted(index, parseFilter({ where })), {
      code: 'INVALID_ARGUMENT',
      message: /^no shape has the metadata key "(staus|constructor)"; expected one of status, mass$/,
    });
  }
  await index.setMetadata('a', null);
  await t.throwsAsync(admitted(index, { where: { mass: 2 } }), { message: /holds no metadata/ });
});

test('typed filters that could mean several things are refused', (t) => {
  t.deepEqual([parseFilter({ sizeWithin: '5%' }), parseFilter({})], [{ sizeWithin: 0.05 }, {}]);
  for (const text of [
    { sizeWithin: '5' },
    { sizeWithin: '-1%' },
    { sizeWithin: '%' },
    { where: 'steel' },
    { where: 'a<b' },
  ]) {
    t.throws(() => parseFilter(text), { code: 'INVALID_ARGUMENT' });
  }
});

test('each dimension must be in range, and only an unknown unit may be inches or metres', async (t) => {
  const sized = (id, factor, unit, extents = [100, 50, 0]) => ({
    id,
    measures: measuresOf(
      extents.map((x) => x * factor),
      unit,
    ),
  });
  const index = await indexOfEntries(t, [
    sized('near', 1.04, 'mm'),
    sized('far', 1.06, 'mm'),
    sized('wide', 1, 'mm', [100, 54, 0]),
    sized('rounded', 1, null, [100, 50, 1e-6]),
    sized('inches', 1 / 25.4, null),
    sized('tiny', 1 / 25.4, 'mm'),
    sized('huge', 25.4, 'mm'),
    { id: 'vector' },
  ]);
  const search = (unit) => admitted(index, { sizeWithin: 0.05 }, measuresOf([100, 50, 0], unit));
  t.deepEqual(await search('mm'), ['inches?', 'near', 'rounded']);
  t.deepEqual(await search(null), ['huge?', 'inches?', 'near', 'rounded']);
  const byId = await index.search({ id: 'far' }, { sizeWithin: 0.03, match: '!tiny' });
  t.deepEqual(
    byId.map(({ id }) => id),
    ['near'],
  );
});

test('a filter gives one mask until the index changes', async (t) => {
  const index = await indexOfEntries(t, [{ id: 'a', metadata: { ok: true } }, { id: 'b' }]);
  const masks = new Set();
  const nearest = index.searcher.nearest.bind(index.searcher);
  index.searcher.nearest = (request) => (masks.add(request.admit), nearest(request));
  for (let i = 0; i < 3; i++) t.deepEqual(await admitted(index, { where: { ok: true } }), ['a']);
  t.is(masks.size, 1);
  await index.setMetadata('b', { ok: true });
  t.deepEqual(await admitted(index, { where: { ok: true } }), ['a', 'b']);
});
