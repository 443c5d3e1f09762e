// How far saving a mesh may have moved its coordinates, judged from the digits that they have.

const SAMPLES = 200;
/** Coordinates with fewer digits than these are taken to be exact, as a designer typed them. */
const FEWEST_DECIMALS = 3;
const FEWEST_DIGITS = 6;

/** The largest error of one coordinate: that of a 32-bit float, or more if it was written with few digits. */
export function roundingOf(positions: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < positions.length; i++) largest = Math.max(largest, Math.abs(positions[i]));
  let [digits, decimals] = [0, 0];
  // A step of 3n + 1 visits all three axes.
  const step = 1 + 3 * Math.floor(positions.length / 3 / SAMPLES);
  for (let i = 0; i < positions.length; i += step) {
    const [mantissa, exponent] = Math.abs(positions[i]).toExponential().split('e');
    const used = mantissa.replace('.', '').length;
    digits = Math.max(digits, used);
    decimals = Math.max(decimals, used - 1 - Number(exponent));
  }
  return Math.max(
    largest * 2 ** -24,
    decimals >= FEWEST_DECIMALS ? 10 ** -decimals / 2 : 0,
    digits >= FEWEST_DIGITS ? 10 ** (Math.ceil(Math.log10(largest)) - digits) / 2 : 0,
  );
}
