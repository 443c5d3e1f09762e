const COMPONENT_TYPES = {
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const SIZES = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 };

/**
 * A glTF document and its one buffer. Accessor 0 holds the mesh's positions and 1 its indices; `arrays` gives
 * further ones as [type, typed array], and `json` replaces any top-level list.
 */
export function gltfOf({ positions, indices }, json = {}, arrays = []) {
  const all = [['VEC3', Float32Array.from(positions)], ['SCALAR', Uint32Array.from(indices)], ...arrays];
  let byteLength = 0;
  const bufferViews = all.map(([, array]) => {
    const byteOffset = byteLength;
    byteLength += 4 * Math.ceil(array.byteLength / 4);
    return { buffer: 0, byteOffset, byteLength: array.byteLength };
  });
  const buffer = Buffer.alloc(byteLength);
  all.forEach(([, array], i) => buffer.set(new Uint8Array(array.buffer), bufferViews[i].byteOffset));
  const accessors = all.map(([type, array], bufferView) => ({
    bufferView,
    type,
    componentType: COMPONENT_TYPES[array.constructor.name],
    count: array.length / SIZES[type],
  }));
  return {
    buffer,
    json: {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
      accessors,
      bufferViews,
      buffers: [{ byteLength }],
      ...json,
    },
  };
}

/** As a .gltf file whose buffer is at `uri`, or embedded. */
export function packGltf(
  { json, buffer },
  uri = `data:application/octet-stream;base64,${buffer.toString('base64')}`,
) {
  return Buffer.from(JSON.stringify({ ...json, buffers: [{ byteLength: buffer.length, uri }] }));
}

export function packGlb({ json, buffer }) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const chunks = Buffer.concat([
    words(padded.length),
    Buffer.from('JSON'),
    padded,
    words(buffer.length),
    Buffer.from('BIN\0'),
    buffer,
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}
