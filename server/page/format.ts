const counts = new Intl.NumberFormat('en');
const measures = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => counts.format(count);
export const formatMeasure = (value: number): string => measures.format(value);
export const formatDistance = (distance: number): string => distance.toFixed(3);
export const formatShare = (share: number): string =>
  share > 0 && share < 1e-5 ? '<0.001%' : `${formatMeasure(100 * share)}%`;
export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatMeasure(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

interface Size {
  extents: number[] | null;
  unit: string | null;
}

export function formatSize({ extents, unit }: Size): string {
  if (!extents) return '';
  // The thickness of a flat sheet is rounding error.
  const sides = extents.map((side) => formatMeasure(side < 1e-6 * extents[0] ? 0 : side));
  return `${sides.join(' × ')} ${unit ?? ''}`.trim();
}

export const nameOf = (id: string): string => id.slice(id.lastIndexOf('/') + 1) || id;
export const sentence = (text: string): string => text[0].toUpperCase() + text.slice(1);
