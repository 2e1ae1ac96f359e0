/**
 * Products in fp32. Eight rows of the left factor lie side by side as a strip, 32 bytes for each of their columns.
 * The right factor is then read a value at a time, in whatever layout it has, and softmax needs no sum across lanes.
 */
import { intAt, multiplyAdd } from "./lanes";

/**
 * Adds to 4 columns of the strip `sums` the product of `strip` and 4 columns of the right factor. With `listed`, `a` is
 * a list of that factor's rows and the columns start at `b` in each. Otherwise they start at `a` to `d`, and step by `step`.
 */
export function accumulate(
  sums: u32,
  strip: u32,
  depth: u32,
  listed: bool,
  a: u32,
  b: u32,
  c: u32,
  d: u32,
  step: u32,
): void {
  let a0 = v128.load(sums);
  let a1 = v128.load(sums, 16);
  let b0 = v128.load(sums, 32);
  let b1 = v128.load(sums, 48);
  let c0 = v128.load(sums, 64);
  let c1 = v128.load(sums, 80);
  let d0 = v128.load(sums, 96);
  let d1 = v128.load(sums, 112);
  const end = strip + 32 * depth;
  for (let along: u32 = 0; strip !== end; strip += 32, along += step) {
    const upper = v128.load(strip);
    const lower = v128.load(strip, 16);
    const row = listed ? intAt(a + along, 0) + b : 0;
    let value = listed ? v128.load32_splat(row) : v128.load32_splat(a + along);
    a0 = multiplyAdd(upper, value, a0);
    a1 = multiplyAdd(lower, value, a1);
    value = listed ? v128.load32_splat(row, 4) : v128.load32_splat(b + along);
    b0 = multiplyAdd(upper, value, b0);
    b1 = multiplyAdd(lower, value, b1);
    value = listed ? v128.load32_splat(row, 8) : v128.load32_splat(c + along);
    c0 = multiplyAdd(upper, value, c0);
    c1 = multiplyAdd(lower, value, c1);
    value = listed ? v128.load32_splat(row, 12) : v128.load32_splat(d + along);
    d0 = multiplyAdd(upper, value, d0);
    d1 = multiplyAdd(lower, value, d1);
  }
  v128.store(sums, a0);
  v128.store(sums, a1, 16);
  v128.store(sums, b0, 32);
  v128.store(sums, b1, 48);
  v128.store(sums, c0, 64);
  v128.store(sums, c1, 80);
  v128.store(sums, d0, 96);
  v128.store(sums, d1, 112);
}

/** Multiplies by the columns that `list` gives the starts of. It is padded to a multiple of 4 with its last. */
export function timesColumns(sums: u32, strip: u32, depth: u32, list: u32, count: u32, step: u32): void {
  for (let i = count; i % 4; i++) store<u32>(list + 4 * i, intAt(list, count - 1));
  for (let i: u32 = 0; i < count; i += 4) {
    const a = intAt(list, i);
    const b = intAt(list, i + 1);
    inline.always(accumulate(sums + 32 * i, strip, depth, false, a, b, intAt(list, i + 2), intAt(list, i + 3), step));
  }
}

export function clear(strip: u32, columns: u32): void {
  for (let i: u32 = 0; i < 2 * (columns + 3); i++) v128.store(strip + 16 * i, f32x4.splat(0));
}

/** Column `column` of the 4 x 4 matrix with these rows. */
function columnOf(a: v128, b: v128, c: v128, d: v128, column: u32): v128 {
  const upper = column < 2 ? f32x4.shuffle(a, b, 0, 4, 1, 5) : f32x4.shuffle(a, b, 2, 6, 3, 7);
  const lower = column < 2 ? f32x4.shuffle(c, d, 0, 4, 1, 5) : f32x4.shuffle(c, d, 2, 6, 3, 7);
  return column % 2 ? f32x4.shuffle(upper, lower, 2, 3, 6, 7) : f32x4.shuffle(upper, lower, 0, 1, 4, 5);
}

/** Stores the transpose of 4 vectors, `step` bytes apart. */
function storeTurned(place: u32, step: u32, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(place, inline.always(columnOf(a, b, c, d, 0)));
  v128.store(place + step, inline.always(columnOf(a, b, c, d, 1)));
  v128.store(place + 2 * step, inline.always(columnOf(a, b, c, d, 2)));
  v128.store(place + 3 * step, inline.always(columnOf(a, b, c, d, 3)));
}

/** Lays the 8 rows that `rows` lists side by side. It may copy up to 3 columns more. */
export function toStrip(strip: u32, rows: u32, width: u32): void {
  for (let half: u32 = 0; half < 32; half += 16) {
    const a = intAt(rows + half, 0);
    const b = intAt(rows + half, 1);
    const c = intAt(rows + half, 2);
    const d = intAt(rows + half, 3);
    for (let i: u32 = 0; i < 4 * width; i += 16) {
      inline.always(
        storeTurned(strip + 8 * i + half, 32, v128.load(a + i), v128.load(b + i), v128.load(c + i), v128.load(d + i)),
      );
    }
  }
}

/** The reverse, into rows that are `stride` bytes apart and have room for 3 columns more. */
export function fromStrip(rows: u32, stride: u32, strip: u32, width: u32): void {
  for (let half: u32 = 0; half < 2; half++) {
    for (let i: u32 = 0; i < width; i += 4) {
      const from = strip + 32 * i + 16 * half;
      const place = rows + 4 * (half * stride + i);
      inline.always(
        storeTurned(place, stride, v128.load(from), v128.load(from, 32), v128.load(from, 64), v128.load(from, 96)),
      );
    }
  }
}

/** `scale` x `row` + `plus`, for any width. `plus` may be 0. */
export function storeRow(out: u32, row: u32, scale: f32, plus: u32, width: u32): void {
  let i: u32 = 0;
  for (; i + 16 <= 4 * width; i += 16) {
    v128.store(
      out + i,
      multiplyAdd(v128.load(row + i), f32x4.splat(scale), plus ? v128.load(plus + i) : f32x4.splat(0)),
    );
  }
  for (; i < 4 * width; i += 4) store<f32>(out + i, scale * load<f32>(row + i) + (plus ? load<f32>(plus + i) : 0));
}
