/** An affine transform as four columns of three: the images of the three axes, then the translation. */
export type Affine = readonly number[];

export const IDENTITY: Affine = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

/** The transform that applies `inner` first. */
export function compose(outer: Affine, inner: Affine): Affine {
  return inner.map((_, i) => {
    const row = i % 3;
    const column = i - row;
    const linear =
      outer[row] * inner[column] + outer[3 + row] * inner[column + 1] + outer[6 + row] * inner[column + 2];
    return column === 9 ? linear + outer[9 + row] : linear;
  });
}

/** One coordinate of the image of the point that starts at `points[at]`. */
export function imageOf(m: Affine, points: Float64Array, at: number, axis: number): number {
  return m[axis] * points[at] + m[3 + axis] * points[at + 1] + m[6 + axis] * points[at + 2] + m[9 + axis];
}

/** From a 4 x 4 matrix in column order. */
export function fromMatrix(matrix: number[]): Affine {
  return matrix.filter((_, i) => i % 4 !== 3);
}

/** Scales, then rotates by a quaternion, then translates. */
export function fromSteps(
  translation: number[] = [0, 0, 0],
  [x, y, z, w]: number[] = [0, 0, 0, 1],
  scale: number[] = [1, 1, 1],
): Affine {
  // Rounded quaternions are not quite of unit length, and must not stretch the shape.
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  const rotation = [
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  ];
  return [...rotation.flatMap((column, axis) => column.map((value) => value * scale[axis])), ...translation];
}
