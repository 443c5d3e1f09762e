// L1 between blocks of plain segments. A segment table has, for each segment, its length in bytes and its
// weight per integer, both as f64, and ends with a length of 0.
import { addMin, sumLanes, VECTOR } from './lanes';

export const ROW: usize = 16;

export function lengthAt(segment: usize): usize {
  return <usize>load<f64>(segment);
}

export function blockL1(table: usize, a: usize, b: usize): f64 {
  let distance: f64 = 0;
  for (; lengthAt(table) > 0; table += ROW) {
    let sumA = i16x8.splat(0);
    let sumB = sumA;
    let shared = sumA;
    for (const end = a + lengthAt(table); a < end; a += VECTOR, b += VECTOR) {
      const x = v128.load(a);
      const y = v128.load(b);
      sumA = i16x8.add(sumA, x);
      sumB = i16x8.add(sumB, y);
      shared = addMin(shared, x, y);
    }
    const l1 = sumLanes(i16x8.sub(sumA, shared)) + sumLanes(i16x8.sub(sumB, shared));
    distance += load<f64>(table, 8) * <f64>l1;
  }
  return distance;
}
