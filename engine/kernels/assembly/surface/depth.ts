// Orthographic depth images along the three axes, from the front and from the back.
import {
  add,
  cross,
  least,
  dot,
  div,
  most,
  mul,
  nearestIntegers,
  splat,
  sub,
  TRIANGLE,
  xOf,
  yOf,
  yzx,
  zOf,
} from './vectors';

/** A pixel centre this near a triangle is inside it, so that rounding opens no crack and settles no tie. */
const REACH: f32 = 0.01;
/** A triangle seen more edge-on than this cosine has no depth worth the name. */
const EDGE_ON: f32 = 0.01;
/** From this many columns on, it pays to find where each row starts and ends. */
const WIDE = 10;
/** Keeps a face that lies on the cube's far side apart from the background. */
const LEAST_HEIGHT: f32 = 0.1;

/**
 * Draws one triangle, whose corners are (column, row, depth), over the pixels from `first` to `last`.
 * The back image follows the front image, `backOffset` bytes on.
 */
function draw(
  image: usize,
  width: i32,
  backOffset: usize,
  a: v128,
  b: v128,
  c: v128,
  first: v128,
  last: v128,
  near: f32,
): void {
  const ab = sub(b, a);
  const bc = sub(c, b);
  const ca = sub(a, c);
  const normal = cross(ab, bc);
  if (zOf(normal) * zOf(normal) <= dot(normal, normal) * (EDGE_ON * EDGE_ON)) return;
  const sign = v128.and(splat(zOf(normal)), splat(-0.0));
  const slope = mul(normal, splat(-1 / zOf(normal)));

  // Lanes 0 to 2 are the three edge functions, positive inside. Lane 3 is the depth.
  const edgeX = v128.xor(f32x4(xOf(ab), xOf(bc), xOf(ca), 0), sign);
  const edgeY = v128.xor(f32x4(yOf(ab), yOf(bc), yOf(ca), 0), sign);
  const perColumn = f32x4.replace_lane(f32x4.neg(edgeY), 3, xOf(slope));
  const perRow = f32x4.replace_lane(edgeX, 3, yOf(slope));
  const margin = mul(add(f32x4.abs(edgeX), f32x4.abs(edgeY)), splat(REACH));
  const left = i32x4.extract_lane(first, 0);
  const right = i32x4.extract_lane(last, 0);
  const top = i32x4.extract_lane(first, 1);
  const atOrigin = add(
    f32x4.replace_lane(margin, 3, zOf(a)),
    add(
      mul(perColumn, sub(splat(<f32>left), f32x4(xOf(a), xOf(b), xOf(c), xOf(a)))),
      mul(perRow, sub(splat(<f32>top), f32x4(yOf(a), yOf(b), yOf(c), yOf(a)))),
    ),
  );
  const lowest = splat(zOf(least(least(a, b), c)));
  const highest = splat(zOf(most(most(a, b), c)));
  const step0 = splat(xOf(perColumn));
  const step1 = splat(yOf(perColumn));
  const step2 = splat(zOf(perColumn));
  const stepDepth = splat(xOf(slope));
  const lastColumn = splat(<f32>(right - left));
  const lanes = f32x4(0, 1, 2, 3);
  const isWide = right - left >= WIDE;
  const toColumn = div(splat(-1), perColumn);
  const opening = f32x4.gt(perColumn, splat(0));
  const closing = f32x4.lt(perColumn, splat(0));

  for (let row = top; row <= i32x4.extract_lane(last, 1); row++) {
    const start = add(atOrigin, mul(perRow, splat(<f32>(row - top))));
    const edge0 = splat(xOf(start));
    const edge1 = splat(yOf(start));
    const edge2 = splat(zOf(start));
    const startDepth = splat(f32x4.extract_lane(start, 3));
    const line = image + 4 * row * width;
    let from = left;
    let to = right;
    if (isWide) {
      // Only the columns between the edges' crossings can be inside, which for a sliver is few of them.
      const crossings = most(splat(0), least(lastColumn, mul(start, toColumn)));
      const opens = nearestIntegers(v128.and(crossings, opening));
      const closes = nearestIntegers(v128.bitselect(crossings, lastColumn, closing));
      from += i32x4.extract_lane(i32x4.max_s(i32x4.max_s(opens, yzx(opens)), yzx(yzx(opens))), 0);
      to = left + i32x4.extract_lane(i32x4.min_s(i32x4.min_s(closes, yzx(closes)), yzx(yzx(closes))), 0);
    }
    let columns = add(splat(<f32>((from & ~3) - left)), lanes);
    for (let at = line + 4 * (from & ~3); at <= line + 4 * to; at += 16) {
      const inEdges = least(
        least(add(edge0, mul(step0, columns)), add(edge1, mul(step1, columns))),
        add(edge2, mul(step2, columns)),
      );
      const inside = f32x4.ge(least(inEdges, least(columns, sub(lastColumn, columns))), splat(0));
      const depth = least(most(add(startDepth, mul(stepDepth, columns)), lowest), highest);
      v128.store(at, most(v128.load(at), v128.and(depth, inside)));
      v128.store(
        at + backOffset,
        most(v128.load(at + backOffset), v128.and(sub(splat(near), depth), inside)),
      );
      columns = add(columns, splat(4));
    }
  }
}

function xzy(v: v128): v128 {
  return v128.shuffle<f32>(v, v, 0, 2, 1, 3);
}

/**
 * Fills six zeroed images: front and back for the views along x, y and z, each cropped to `sizes` (three
 * integers), with the earlier remaining axis as its columns. Corners are multiplied by `scale` to give
 * pixels, and `origins` (three floats) is the pixel position of the centre. A pixel holds the nearest
 * surface's height above the far face of the cube, whose side is `side` pixels.
 */
export function renderDepth(
  triangles: usize,
  count: i32,
  scale: f32,
  side: f32,
  origins: usize,
  sizes: usize,
  images: usize,
): void {
  const nx = load<i32>(sizes);
  const ny = load<i32>(sizes, 4);
  const nz = load<i32>(sizes, 8);
  const alongY = images + 8 * ny * nz;
  const alongZ = alongY + 8 * nx * nz;
  const origin = v128.load(origins);
  const lastPixel = i32x4.sub(v128.load(sizes), i32x4.splat(1));
  const toHeight = sub(splat(side / 2 + LEAST_HEIGHT), origin);
  const near = side + LEAST_HEIGHT * 2;
  const liftX = f32x4(0, 0, xOf(toHeight), 0);
  const liftY = f32x4(0, 0, yOf(toHeight), 0);
  const liftZ = f32x4(0, 0, zOf(toHeight), 0);
  for (let t = triangles; count > 0; count--, t += TRIANGLE) {
    const a = add(mul(v128.load(t), splat(scale)), origin);
    const b = add(mul(v128.load(t, 16), splat(scale)), origin);
    const c = add(mul(v128.load(t, 32), splat(scale)), origin);
    const low = f32x4.ceil(sub(least(least(a, b), c), splat(REACH)));
    const high = f32x4.floor(add(most(most(a, b), c), splat(REACH)));
    const first = i32x4.max_s(nearestIntegers(low), i32x4.splat(0));
    const last = i32x4.min_s(nearestIntegers(high), lastPixel);
    const spans = i32x4.bitmask(i32x4.le_s(first, last));
    if ((spans & 6) == 6) {
      draw(
        images,
        ny,
        4 * ny * nz,
        add(yzx(a), liftX),
        add(yzx(b), liftX),
        add(yzx(c), liftX),
        yzx(first),
        yzx(last),
        near,
      );
    }
    if ((spans & 5) == 5) {
      draw(
        alongY,
        nx,
        4 * nx * nz,
        add(xzy(a), liftY),
        add(xzy(b), liftY),
        add(xzy(c), liftY),
        xzy(first),
        xzy(last),
        near,
      );
    }
    if ((spans & 3) == 3)
      draw(alongZ, nx, 4 * nx * ny, add(a, liftZ), add(b, liftZ), add(c, liftZ), first, last, near);
  }
}
