// For a long run: FUZZ_RUNS=500000 FUZZ_SEED=2 npx ava spec/engine/formats/fuzz.spec.js --timeout 2h
import test from 'ava';
import { OctomatchError } from '#dist/engine/errors.js';
import { readMesh } from '#dist/engine/formats/index.js';
import { createMesh } from '#dist/engine/mesh.js';
import { createRandom } from '#dist/engine/random.js';
import { gltfOf, packGlb, packGltf } from '../../helpers/gltf-files.js';
import { toObj, toOff, toPly, toStl, toTextStl } from '../../helpers/mesh-files.js';
import { lPrism, rotate } from '../../helpers/meshes.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 1500);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const mesh = rotate(lPrism());
const scene = gltfOf(mesh, { nodes: [{ children: [1], scale: [1, 2, 3] }, { mesh: 0 }] });
const FILES = {
  'a.off': toOff(mesh),
  'a.obj': Buffer.concat([toObj(mesh), Buffer.from('f 2/1 3/1 4//1 5 6 \\\n -12\n')]),
  'text.stl': toTextStl(mesh),
  'binary.stl': toStl(mesh),
  'text.ply': toPly(mesh, 'ascii'),
  'binary.ply': toPly(mesh),
  'a.gltf': packGltf(scene),
  'a.glb': packGlb(scene),
};

const WORDS = [
  '-1',
  '0',
  '7',
  '4294967296',
  '99999999',
  '1e999',
  'nan',
  '',
  ' ',
  '\n',
  '\r',
  '\\\n',
  '#',
  '/',
  ',',
  '\0',
  '\xef\xbb',
  '\xff\xfe',
  '\xff\xff\xff\x7f',
  'list',
];

function mutate(text, random) {
  const below = (limit) => Math.floor(random() * limit);
  const at = below(text.length);
  const [head, tail] = [text.slice(0, at), text.slice(at)];
  const word = WORDS[below(WORDS.length)];
  const mutations = [
    () => head,
    () => head + word + tail,
    () => head + word + tail.slice(word.length),
    () => head + tail.replace(/[\d.]+/, word),
    () => head + tail.slice(below(40)),
    () => head + String.fromCharCode(below(256)) + tail.slice(1),
    () => head + text.slice(below(text.length)).slice(0, below(200)) + tail,
  ];
  return mutations[below(mutations.length)]();
}

for (const [name, original] of Object.entries(FILES)) {
  test.serial(`mutations of ${name} give a valid mesh or our own error`, async (t) => {
    const random = createRandom(SEED);
    const outcomes = new Set();
    for (let run = 0; run < RUNS; run++) {
      let text = original.toString('latin1');
      do text = mutate(text, random);
      while (random() < 0.4);
      const result = await readMesh(Buffer.from(text, 'latin1'), name).catch((error) => error);
      if (result instanceof Error) {
        // readMesh wraps whatever is thrown, so a slip in a reader shows only in the cause.
        if (!(result.cause instanceof OctomatchError) || /\p{Cc}/u.test(result.message)) {
          t.fail(`run ${run}: ${result.cause.stack}\n${JSON.stringify(text)}`);
        }
      } else createMesh(result);
      outcomes.add(result instanceof Error ? 'refused' : 'read');
    }
    t.deepEqual([...outcomes].sort(), ['read', 'refused']);
  });
}
