// Slow, obvious twins of the distance kernels, on the numbers that `describe` prints.
import { poseShuffles } from '#dist/engine/geometry/directions.js';
import { signatureValues } from '#dist/engine/signature.js';

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const l1 = (a, b) => sum(a.map((value, i) => Math.abs(value - b[i])));

export function globalTerm(profile, a, b) {
  const [x, y] = [a, b].map((signature) => signatureValues(profile, signature).global);
  const plain = sum(profile.global.map(({ size, anyPose }) => (anyPose ? 0 : size)));
  const posed = (shuffle) =>
    y.map((_, i) => (i < plain ? y[i] : y[i - ((i - plain) % 128) + shuffle[(i - plain) % 128]]));
  return Math.min(...poseShuffles().map((shuffle) => l1(x, posed(shuffle))));
}

export function costMatrix(profile, a, b) {
  const [rows, columns] = [a, b].map((signature) => signatureValues(profile, signature).fragments);
  return rows.map((row) => columns.map((column) => l1(row, column)));
}

/** The least total over all 40,320 matchings. */
export function cheapestTotal(costs, row = 0, taken = 0) {
  let least = row === 8 ? 0 : Infinity;
  for (let column = 0; column < 8; column++) {
    if (taken & (1 << column)) continue;
    least = Math.min(least, costs[row][column] + cheapestTotal(costs, row + 1, taken | (1 << column)));
  }
  return least;
}
