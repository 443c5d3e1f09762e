import test from 'ava';
import { LINKS, NONE } from '#dist/engine/kernels/graph.js';
import { createRandom } from '#dist/engine/random.js';
import { storageOrder } from '#dist/index/filter/order.js';

const [NODES, CLUSTERS] = [200, 10];
const nodes = Array.from({ length: NODES }, (_, node) => node);
const random = createRandom(1);
const keys = nodes.map((node) =>
  Int8Array.from({ length: 128 }, () => 12 * (node % CLUSTERS) + 3 * random()),
);

function orderOf(linksOf, upper = new Map()) {
  const bottom = new Uint32Array(NODES * LINKS).fill(NONE);
  for (const node of nodes) bottom.set(linksOf(node), node * LINKS);
  return storageOrder({ bottom, upper }, (node) => keys[node]);
}

test('a cluster is stored in one piece, though most links lead out of it', (t) => {
  const order = orderOf((node) => [1, 2, 3, CLUSTERS, 4].map((step) => (node + step) % NODES));
  const changes = order.filter((node, place) => place > 0 && (node - order[place - 1]) % CLUSTERS !== 0);
  t.is(changes.length, CLUSTERS - 1);
});

test('every node has one place, linked or not, and higher levels come first', (t) => {
  const levels = (count) => Array(count).fill(new Uint32Array(0));
  const upper = new Map([7, 150, 31].map((node, i) => [node, levels(i + 1)]));
  const order = orderOf((node) => (node % 3 === 0 ? [] : [node >> 1]), upper);
  t.deepEqual(order.slice(0, 3), [31, 150, 7]);
  t.deepEqual(
    order.toSorted((a, b) => a - b),
    nodes,
  );
});
