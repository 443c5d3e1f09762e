import { add, mul, splat } from './vectors';

/** out = a b, for a of `rows` x `inner` and b of `inner` x `columns`, in tiles of 4 x 8, which they must fill. */
export function multiply(a: usize, b: usize, out: usize, rows: i32, inner: i32, columns: i32): void {
  const aStride = <usize>(4 * inner);
  const stride = <usize>(4 * columns);
  for (let row = 0; row < rows; row += 4) {
    for (let column = 0; column < columns; column += 8) {
      let left0 = splat(0),
        left1 = left0,
        left2 = left0,
        left3 = left0;
      let right0 = left0,
        right1 = left0,
        right2 = left0,
        right3 = left0;
      let fromB = b + 4 * column;
      for (let fromA = a + aStride * row, end = fromA + aStride; fromA < end; fromA += 4, fromB += stride) {
        const left = v128.load(fromB);
        const right = v128.load(fromB, 16);
        let factor = v128.load32_splat(fromA);
        left0 = add(left0, mul(factor, left));
        right0 = add(right0, mul(factor, right));
        factor = v128.load32_splat(fromA + aStride);
        left1 = add(left1, mul(factor, left));
        right1 = add(right1, mul(factor, right));
        factor = v128.load32_splat(fromA + 2 * aStride);
        left2 = add(left2, mul(factor, left));
        right2 = add(right2, mul(factor, right));
        factor = v128.load32_splat(fromA + 3 * aStride);
        left3 = add(left3, mul(factor, left));
        right3 = add(right3, mul(factor, right));
      }
      const tile = out + stride * row + 4 * column;
      storeRow(tile, left0, right0);
      storeRow(tile + stride, left1, right1);
      storeRow(tile + 2 * stride, left2, right2);
      storeRow(tile + 3 * stride, left3, right3);
    }
  }
}

function storeRow(at: usize, left: v128, right: v128): void {
  v128.store(at, left);
  v128.store(at, right, 16);
}
