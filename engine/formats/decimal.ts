/** The powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
/** Any whole number of this many digits is a double. */
const EXACT_DIGITS = 15;
/** Enough for what Python, NumPy and printf write when asked for full precision. */
const MOST_DIGITS = 19;

// Each function here gives the nearest double, or NaN where it cannot be sure of it.

/** mantissa x 10^exponent. Both operands are exact, so the one rounding is the right one (Clinger, 1990). */
export function scaleByTen(mantissa: number, exponent: number): number {
  if (exponent < -22 || exponent > 22) return NaN;
  return exponent < 0 ? mantissa / POWERS[-exponent] : mantissa * POWERS[exponent];
}

/** The digits from `start` to `end`, read past any decimal point, x 10^exponent. */
export function longDecimal(bytes: Uint8Array, start: number, end: number, exponent: number): number {
  let head = 0;
  let tail = 0;
  let digits = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 48;
    if (digit < 0 || (digit === 0 && digits === 0)) continue;
    if (digits++ < EXACT_DIGITS) head = head * 10 + digit;
    else tail = tail * 10 + digit;
  }
  if (digits <= EXACT_DIGITS) return scaleByTen(head, exponent);
  if (digits > MOST_DIGITS || exponent > 0 || exponent < -22) return NaN;

  // The mantissa is exactly high + low. Divide the first, then correct by what the division left over.
  const shift = POWERS[digits - EXACT_DIGITS];
  const high = head * shift;
  const low = productError(head, shift) + tail;
  const divisor = POWERS[-exponent];
  const quotient = high / divisor;
  const correction = (high - quotient * divisor - productError(quotient, divisor) + low) / divisor;
  // The correction is good to about 1e-16 of itself, which matters only next to a tie.
  const value = quotient + correction * (1 + 1e-14);
  return value === quotient + correction * (1 - 1e-14) ? value : NaN;
}

/** What rounding takes from a x b, exactly, by splitting each factor in halves (Dekker, 1971). */
function productError(a: number, b: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
