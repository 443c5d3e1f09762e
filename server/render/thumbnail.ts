import { encode } from 'fast-png';
import type { Mesh } from '../../index/index.js';
import { cameraFor } from './camera.js';
import { rasterize, type Raster } from './raster.js';

const THUMBNAIL_SIDE = 320;
/** Samples along each side of a pixel. */
const SAMPLES = 2;
/** A slate blue that stands out on a light page and on a dark one. */
const DARKEST = [38, 50, 70];
const BRIGHTEST = [214, 225, 240];
const SHADES = 51;
/** A step in depth, in samples, that is drawn as an outline. */
const OUTLINE_STEP = 5;
/** How far to look for a surface that shadows a point. It stays within the picture's margin. */
const SHADOW_REACHES = [5, 12, 26];

/** Darkens hollows and the ground behind an edge, which tells parallel faces apart. */
function openness({ side, depth }: Raster, sample: number): number {
  const here = depth[sample];
  let shadow = 0;
  for (const reach of SHADOW_REACHES) {
    // Opposite neighbours cancel on a plane, however it is tilted.
    const across = depth[sample - reach] + depth[sample + reach] - 2 * here;
    const down = depth[sample - reach * side] + depth[sample + reach * side] - 2 * here;
    if (across > 0) shadow += Math.min(1, across / (3 * reach));
    if (down > 0) shadow += Math.min(1, down / (3 * reach));
  }
  return 1 - 0.055 * shadow;
}

function isOutline({ side, depth }: Raster, sample: number): boolean {
  const twice = 2 * depth[sample];
  return (
    Math.abs(depth[sample - 1] + depth[sample + 1] - twice) > OUTLINE_STEP ||
    Math.abs(depth[sample - side] + depth[sample + side] - twice) > OUTLINE_STEP
  );
}

/** One byte a pixel: `SHADES` shades for each count of samples that the surface covers. */
function shade(raster: Raster): Uint8Array {
  const { side, depth, light } = raster;
  const pixels = new Uint8Array(THUMBNAIL_SIDE * THUMBNAIL_SIDE);
  for (let row = 0, pixel = 0; row < side; row += SAMPLES) {
    for (let column = 0; column < side; column += SAMPLES, pixel++) {
      let covered = 0;
      let sum = 0;
      let last = 0;
      for (let y = row; y < row + SAMPLES; y++) {
        for (let sample = y * side + column, x = 0; x < SAMPLES; x++, sample++) {
          if (depth[sample] === -Infinity) continue;
          covered++;
          sum += isOutline(raster, sample) ? 0.55 * light[sample] : light[sample];
          last = sample;
        }
      }
      if (covered === 0) continue;
      pixels[pixel] = covered * SHADES + Math.round(((SHADES - 1) * openness(raster, last) * sum) / covered);
    }
  }
  return pixels;
}

const palette = Array.from({ length: (SAMPLES ** 2 + 1) * SHADES }, (_, entry) => {
  const brightness = (entry % SHADES) / (SHADES - 1);
  const alpha = (255 * Math.floor(entry / SHADES)) / SAMPLES ** 2;
  return [...DARKEST.map((dark, i) => dark + brightness * (BRIGHTEST[i] - dark)), alpha].map(Math.round);
});

/** A shaded PNG of a mesh on a transparent ground. The name of its file tells which way is up. */
export function renderThumbnail(mesh: Mesh, name: string): Uint8Array {
  const data = shade(rasterize(mesh, cameraFor(mesh, name), SAMPLES * THUMBNAIL_SIDE));
  return encode({ width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE, channels: 1, palette, data });
}
