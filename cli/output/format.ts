// Numbers for people. They read the same in every locale, and need none loaded.
import type { Matching } from '../../engine/profile.js';

/** `12,345` */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 shape`, `1,200 shapes` */
export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** To so many significant digits, but never dropping whole ones: `0.01235`, `12.35`, `123,457`. */
export function formatNumber(value: number, digits: number = 4): string {
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) >= 1000 && Math.abs(rounded) < 1e15 ? formatCount(value) : String(rounded);
}

/** With fixed decimals, so that a column lines up. */
export function formatDistance(distance: number): string {
  return distance.toFixed(4);
}

/** A fraction as `46.9%`. */
export function formatPercent(fraction: number, decimals: number = 1): string {
  return `${(100 * fraction).toFixed(decimals)}%`;
}

/** `40 x 20 x 5.5 mm` */
export function formatSize(extents: readonly number[], unit?: string | null): string {
  const size = extents.map((extent) => formatNumber(extent, 3)).join(' x ');
  return unit ? `${size} ${unit}` : size;
}

/** `--parts 6 --local-weight 1.3` */
export function formatMatching({ parts, localWeight }: Matching): string {
  return `--parts ${parts} --local-weight ${localWeight}`;
}

/** `532 B`, `12.3 MB` */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  let power = 0;
  while (bytes >= 999.5 * 1000 ** power && power < units.length - 1) power++;
  return `${formatNumber(bytes / 1000 ** power, 3)} ${units[power]}`;
}

/** `0.42 ms`, `3.1 s`, `2 min 5 s`, `1 h 20 min` */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${formatNumber(milliseconds, 3)} ms`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${formatNumber(milliseconds / 1000, 2)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}
