import { OctomatchError } from '../errors.js';

/** What one model may hold. Each limit is checked before the memory it would need is taken. */
export const LIMITS = {
  /** A model file together with its side files. */
  fileBytes: 2_000_000_000,
  /** A STEP or IGES file, or the JSON of a glTF file, each of which is parsed as one text. */
  documentBytes: 500_000_000,
  /** What compressed data expands to. */
  unpackedBytes: 1_000_000_000,
  /** Counted after instancing. Extraction's 4 GiB of working memory is sure to hold this many. */
  triangles: 25_000_000,
  /** Counted after instancing. */
  vertices: 75_000_000,
  polygonCorners: 50_000,
  /** Nodes of a scene, each counted as often as it is placed. */
  instances: 1_000_000,
  nesting: 256,
} as const;

const NOUNS: Record<keyof typeof LIMITS, string> = {
  fileBytes: 'bytes',
  documentBytes: 'bytes of text',
  unpackedBytes: 'bytes when unpacked',
  triangles: 'triangles',
  vertices: 'vertices',
  polygonCorners: 'corners in one polygon',
  instances: 'placed objects',
  nesting: 'levels of nesting',
};

export function checkLimit(limit: keyof typeof LIMITS, found: number): void {
  if (found <= LIMITS[limit]) return;
  throw new OctomatchError(
    'LIMIT_EXCEEDED',
    `the model has at least ${found} ${NOUNS[limit]}; the limit is ${LIMITS[limit]}`,
  );
}
