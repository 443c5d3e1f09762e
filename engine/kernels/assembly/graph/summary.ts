// The L1 between the summaries of a query and a shape. The last bytes of a summary may be an outline.
import { sumInts, VECTOR } from '../distance/lanes';
import { OUTLINE, outlineL1, poseOutline } from './outline';

export const SUMMARY: usize = 384;

/** The query's summary, with an i16 step for every 16 of its bytes at `steps`. */
let query: usize, steps: usize, posed: usize, room: usize;
let plainBytes: usize, outlineStep: u32, outlineTotal: u32;

export function attachSummary(queryAt: usize, stepsAt: usize, posedAt: usize, roomAt: usize): void {
  query = queryAt;
  steps = stepsAt;
  posed = posedAt;
  room = roomAt;
}

/** Call once the query's summary and steps are written. `shuffles` is 0 if summaries have no outline. */
export function prepareSummary(shuffles: usize): void {
  plainBytes = shuffles == 0 ? SUMMARY : SUMMARY - OUTLINE;
  if (shuffles == 0) return;
  outlineStep = load<u16>(steps + (plainBytes >> 3));
  outlineTotal = poseOutline(query + plainBytes, shuffles, posed);
}

function weighRun(total: v128, a: v128, b: v128, step: usize): v128 {
  const apart = i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b));
  return i32x4.add(total, i32x4.dot_i16x8_s(i16x8.extadd_pairwise_i8x16_u(apart), v128.load16_splat(step)));
}

/** The sum of each difference times its step, in the best pose; or a lower bound of that which reaches `limit`. */
export function summaryL1(summary: usize, limit: u32): u32 {
  let total = i32x4.splat(0);
  let at = summary;
  for (
    let a = query, step = steps, end = at + plainBytes;
    at < end;
    at += 4 * VECTOR, a += 4 * VECTOR, step += 8
  ) {
    total = weighRun(total, v128.load(a), v128.load(at), step);
    total = weighRun(total, v128.load(a, 16), v128.load(at, 16), step + 2);
    total = weighRun(total, v128.load(a, 32), v128.load(at, 32), step + 4);
    total = weighRun(total, v128.load(a, 48), v128.load(at, 48), step + 6);
  }
  const plain = sumInts(total);
  if (plainBytes == SUMMARY) return plain;
  const rest = limit > plain ? (limit - plain - 1) / outlineStep + 1 : 0;
  return plain + outlineStep * outlineL1(posed, outlineTotal, at, rest, room);
}
