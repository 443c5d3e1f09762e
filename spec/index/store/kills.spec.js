// OCTOMATCH_KILLS=200 npx ava spec/index/store/kills.spec.js
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { buildIndex, ShapeIndex } from 'octomatch';
import { createRandom } from '#dist/engine/random.js';
import { startCli } from '../../helpers/cli.js';
import { indexOfSignatures, putSignatures } from '../../helpers/indexes.js';
import { scratch } from '../../helpers/scratch.js';
import { plainProfile } from '../../helpers/signatures.js';
import {
  buildArguments,
  closedIndex,
  countOf,
  dataFile,
  folderOfBoxes,
  problemsOf,
  someSignatures,
  startActor,
} from '../../helpers/stores.js';

const KILLS = Number(process.env.OCTOMATCH_KILLS ?? 10);

/** A test that takes its share of the kills. `round` tells whether its process was still there to be killed. */
function killing(name, share, prepare) {
  test(name, async (t) => {
    const round = await prepare(t, createRandom(1));
    let kills = 0;
    while (kills < Math.ceil(share * KILLS)) {
      if (await round()) kills++;
      // The limit is for one round.
      t.timeout(300_000);
    }
    t.log(`${kills} kills`);
  });
}

/** Kills an actor at some moment of a step like its first. Gives the last number that it said. */
async function killAtRandom(t, actor, random) {
  await actor.next();
  const start = performance.now();
  let last = await actor.next();
  await setTimeout(random() * (performance.now() - start));
  t.is(await actor.kill(), 'SIGKILL');
  for (let line; (line = await actor.next());) last = line;
  return Number(last);
}

killing('a killed creation leaves a path that the next one accepts', 0.3, (t, random) => {
  return async () => {
    const home = await closedIndex(t, 0);
    const last = await killAtRandom(t, startActor('create', home, 1000), random);
    const path = join(home, String(last));
    t.is(await countOf(path, { create: true, profile: plainProfile }), 0);
    t.deepEqual(await problemsOf(path), []);
    return true;
  };
});

killing('a killed removal is done whole or not at all', 0.35, async (t, random) => {
  const signatures = someSignatures(250);
  const index = await indexOfSignatures(t, plainProfile, []);
  return async () => {
    putSignatures(index, signatures);
    const last = await killAtRandom(t, startActor('shrink', index.path, -1), random);
    t.true([last, Math.max(0, last - 10)].includes(index.count));
    t.deepEqual(await problemsOf(index.path), []);
    return true;
  };
});

killing('a killed rebuild leaves a graph that gives the same answers', 0.25, async (t, random) => {
  const path = await closedIndex(t, 260);
  const search = async () => {
    const index = await ShapeIndex.open(path);
    return index.search({ id: index.list().entries[0].id }).finally(() => index.close());
  };
  const expected = await search();
  return async () => {
    await killAtRandom(t, startActor('rebuild', path, 1000), random);
    t.deepEqual(await problemsOf(path), []);
    t.deepEqual(await search(), expected);
    return true;
  };
});

killing('a killed build keeps what it committed, and resumes', 0.1, async (t, random) => {
  const models = folderOfBoxes(40);
  let duration = 1000;
  return async () => {
    const path = join(scratch(), 'parts.index');
    const { child, done } = startCli(buildArguments(path, models));
    while (!existsSync(path) && child.exitCode === null) await setTimeout(2);
    await Promise.race([done, setTimeout(random() * duration, undefined, { ref: false })]);
    const committed = existsSync(dataFile(path)) ? await countOf(path, { readOnly: true }) : 0;
    child.kill('SIGKILL');
    const { signal } = await done;

    const start = performance.now();
    const { added, unchanged, skipped } = await buildIndex(path, [models], { profile: 'sil', workers: 1 });
    if (unchanged === 0) duration = performance.now() - start;
    t.true(unchanged >= committed);
    t.deepEqual([added + unchanged, skipped], [40, []]);
    t.deepEqual(await problemsOf(path), []);
    return signal === 'SIGKILL';
  };
});
