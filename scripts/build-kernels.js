// Compiles each file directly inside engine/kernels/assembly to a WebAssembly module of the same name.
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const SOURCE = 'engine/kernels/assembly';
const OUTPUT = 'dist/engine/kernels';
// The warnings that are off concern v128 in exports between files, and 64-bit WebAssembly.
const FLAGS =
  '-O3 --noAssert --runtime stub --enable simd --importMemory --use abort= --disableWarning 112 --disableWarning 201'.split(
    ' ',
  );

/** A module asks for more compiler flags with a line such as `// asc: --sharedMemory`. */
const ownFlags = (file) => /^\/\/ asc: (.*)$/m.exec(readFileSync(file, 'utf8'))?.[1].split(' ') ?? [];
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function lastChange(file) {
  const imports = [...readFileSync(file, 'utf8').matchAll(/from '(\.[^']+)'/g)];
  return Math.max(
    modified(file),
    ...imports.map(([, path]) => lastChange(join(dirname(file), `${path}.ts`))),
  );
}

mkdirSync(OUTPUT, { recursive: true });
for (const name of readdirSync(SOURCE).filter((file) => file.endsWith('.ts'))) {
  const source = join(SOURCE, name);
  const output = join(OUTPUT, `${basename(name, '.ts')}.wasm`);
  if (modified(output) > lastChange(source)) continue;
  const { main } = await import('assemblyscript/asc');
  const { error } = await main([source, '-o', output, ...FLAGS, ...ownFlags(source)], process);
  if (error) process.exit(1);
}
