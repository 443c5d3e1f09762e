import { z } from 'zod';
import { messageOf } from '../../errors.js';
import { invalidFile, quote, unsupported } from '../reader.js';

// The parts of glTF 2.0 that decide a shape. Parsing drops all else, so that a missing texture or a broken
// material cannot stop a model from being read.

const whole = z.int().nonnegative();
const offset = whole.default(0);
const numbers = (length: number): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z.array(z.number()).length(length).optional();
const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);
const attributes = z.record(z.string(), whole);
const weights = z.array(z.number()).optional();
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);

const range = z.object({ buffer: whole, byteOffset: offset, byteLength: whole });
const meshopt = range
  .extend({ byteStride: whole, count: whole, mode: z.string(), filter: z.string().optional() })
  .optional();
const bufferView = range.extend({
  byteStride: whole.optional(),
  extensions: z.object({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }).optional(),
});

const accessor = z.object({
  bufferView: whole.optional(),
  byteOffset: offset,
  componentType,
  normalized: z.boolean().optional(),
  count: whole,
  type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
  sparse: z
    .object({
      count: whole,
      indices: z.object({ bufferView: whole, byteOffset: offset, componentType }),
      values: z.object({ bufferView: whole, byteOffset: offset }),
    })
    .optional(),
});

const primitive = z.object({
  attributes,
  indices: whole.optional(),
  mode: whole.max(6).default(4),
  targets: list(attributes),
  extensions: z
    .object({ KHR_draco_mesh_compression: z.object({ bufferView: whole, attributes }).optional() })
    .optional(),
});

const node = z.object({
  children: list(whole),
  mesh: whole.optional(),
  skin: whole.optional(),
  weights,
  matrix: numbers(16),
  translation: numbers(3),
  rotation: numbers(4),
  scale: numbers(3),
  extensions: z.object({ EXT_mesh_gpu_instancing: z.object({ attributes }).optional() }).optional(),
});

const header = z.object({
  asset: z.object({ version: z.coerce.string() }),
  extensionsRequired: list(z.string()),
});

const gltf = z.object({
  scene: whole.default(0),
  scenes: list(z.object({ nodes: list(whole) })),
  nodes: list(node),
  meshes: list(z.object({ primitives: list(primitive), weights })),
  skins: list(z.object({ joints: z.array(whole), inverseBindMatrices: whole.optional() })),
  accessors: list(accessor),
  bufferViews: list(bufferView),
  buffers: list(z.object({ uri: z.string().optional() })),
});

export type Gltf = z.infer<typeof gltf>;
export type GltfAccessor = z.infer<typeof accessor>;
export type GltfNode = z.infer<typeof node>;
export type GltfPrimitive = z.infer<typeof primitive>;
export type GltfRange = z.infer<typeof range>;

const READ =
  /^(KHR_draco_mesh_compression|KHR_mesh_quantization|(EXT|KHR)_meshopt_compression|EXT_mesh_gpu_instancing)$/;
const LEAVES_SHAPE_ALONE =
  /material|texture|technique|light|blend|animation|audio|xmp|metadata|features|CESIUM_RTC/;

export function parseGltf(bytes: Uint8Array): Gltf {
  let json: unknown;
  try {
    // Some writers pad the JSON of a GLB with zeros where spaces are due.
    json = JSON.parse(
      new TextDecoder().decode(bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1)),
    );
  } catch (error) {
    throw invalidFile(`the file is truncated, or is not JSON: ${messageOf(error)}`);
  }
  const { asset, extensionsRequired } = parse(header, json);
  if (!/^2(\.|$)/.test(asset.version)) {
    throw unsupported(`glTF version ${quote(asset.version)} is not supported; expected 2.0`);
  }
  const unknown = extensionsRequired.find((name) => !READ.test(name) && !LEAVES_SHAPE_ALONE.test(name));
  if (unknown)
    throw unsupported(`the file requires the glTF extension ${quote(unknown)}, which is not supported`);
  return parse(gltf, json);
}

function parse<T>(schema: z.ZodType<T>, json: unknown): T {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw invalidFile(`the file is not valid glTF at ${path.join('.') || 'its root'}: ${message}`);
}

/** The entry of a list that the file refers to by number. */
export function entry<T>(items: T[], index: number, what: string): T {
  if (index < items.length) return items[index];
  throw invalidFile(`the file refers to ${what} ${index}, and has only ${items.length}`);
}

export const TRIANGLES = 4;
export const TRIANGLE_STRIP = 5;

/** Points and lines have lower modes. */
export const isSurface = ({ mode, attributes }: GltfPrimitive): boolean =>
  mode >= TRIANGLES && 'POSITION' in attributes;
