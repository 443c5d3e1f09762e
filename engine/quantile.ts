/** The value that a share of the values lie below, such as the median at 0.5. NaN if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))] ?? NaN;
}
