import { OctomatchError } from '#dist/engine/errors.js';
import { readMesh } from '#dist/engine/formats/index.js';
import { surfaceArea } from '#dist/engine/mesh.js';

const bytesOf = (content) => (typeof content === 'string' ? Buffer.from(content) : content);

/** An ava macro: the file, given as text or bytes, has this area. */
export async function hasArea(t, name, content, area, tolerance = 1e-6) {
  const found = surfaceArea(await readMesh(bytesOf(content), name));
  t.true(Math.abs(found / area - 1) < tolerance, `the area is ${found}; expected ${area}`);
}

/** An ava macro: the file is refused in one line that gives its name and this cause. */
export async function isRefused(t, name, content, message, code = 'INVALID_FILE') {
  const error = await t.throwsAsync(readMesh(bytesOf(content), name), {
    instanceOf: OctomatchError,
    message,
    code,
  });
  t.true(error.message.startsWith(`${name}: `));
  t.notRegex(error.message, /\p{Cc}/u);
}
