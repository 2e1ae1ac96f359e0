/** Kernels that treat each row alone. Widths are multiples of 4 unless a kernel says otherwise. */
import { gated, intAt, multiplyAdd, total } from "./lanes";

/** Copies `bytes`, any multiple of 4, of each row. With `ids`, those name the rows to read. */
export function copy(from: u32, to: u32, x: u32, stride: u32, out: u32, outStride: u32, bytes: u32, ids: u32): void {
  for (let row = from; row < to; row++) {
    const source = x + stride * (ids ? intAt(ids, row) : row);
    const target = out + outStride * row;
    let i: u32 = 0;
    for (; i + 16 <= bytes; i += 16) v128.store(target + i, v128.load(source + i));
    for (; i < bytes; i += 4) store<u32>(target + i, load<u32>(source + i));
  }
}

/** For any width. With a `stride` of 0, the one row of `y` is added to all. */
export function add(from: u32, to: u32, x: u32, out: u32, width: u32, y: u32, stride: u32): void {
  for (let row = from; row < to; row++) {
    const start = 4 * row * width;
    const other = y + row * stride;
    let i: u32 = 0;
    for (; i + 16 <= 4 * width; i += 16) {
      v128.store(out + start + i, f32x4.add(v128.load(x + start + i), v128.load(other + i)));
    }
    for (; i < 4 * width; i += 4) store<f32>(out + start + i, load<f32>(x + start + i) + load<f32>(other + i));
  }
}

/** GELU in its tanh form. */
export function gelu(from: u32, to: u32, x: u32, out: u32, width: u32): void {
  for (let i = 4 * from * width; i < 4 * to * width; i += 16) {
    const value = v128.load(x + i);
    const slope = multiplyAdd(f32x4.mul(value, value), f32x4.splat(0.07135482), f32x4.splat(1.5957692));
    v128.store(out + i, inline.always(gated(value, f32x4.mul(value, slope))));
  }
}

export function tanh(from: u32, to: u32, x: u32, out: u32, width: u32): void {
  for (let i = 4 * from * width; i < 4 * to * width; i += 16) {
    const twice = f32x4.add(v128.load(x + i), v128.load(x + i));
    v128.store(out + i, f32x4.sub(inline.always(gated(f32x4.splat(2), twice)), f32x4.splat(1)));
  }
}

/** SiLU of a row's first half, times its second. `width` is that of a half. */
export function gate(from: u32, to: u32, x: u32, out: u32, width: u32): void {
  for (let row = from; row < to; row++) {
    for (let i: u32 = 0; i < 4 * width; i += 16) {
      const value = v128.load(x + 8 * row * width + i);
      const both = f32x4.mul(value, v128.load(x + (8 * row + 4) * width + i));
      v128.store(out + 4 * row * width + i, inline.always(gated(both, value)));
    }
  }
}

/** Layer normalisation or, with a `shift` of 0, the kind that neither centres nor shifts. */
export function normalise(
  from: u32,
  to: u32,
  x: u32,
  out: u32,
  width: u32,
  scales: u32,
  shift: u32,
  epsilon: f32,
): void {
  const zero = f32x4.splat(0);
  for (let start = 4 * from * width; start < 4 * to * width; start += 4 * width) {
    let sum = zero;
    for (let i: u32 = 0; shift && i < 4 * width; i += 16) sum = f32x4.add(sum, v128.load(x + start + i));
    const mean = f32x4.splat(total(sum) / <f32>width);
    let squares = zero;
    for (let i: u32 = 0; i < 4 * width; i += 16) {
      const centred = f32x4.sub(v128.load(x + start + i), mean);
      squares = f32x4.add(squares, f32x4.mul(centred, centred));
    }
    const scale = f32x4.splat(1 / sqrt(total(squares) / <f32>width + epsilon));
    for (let i: u32 = 0; i < 4 * width; i += 16) {
      const unit = f32x4.mul(f32x4.sub(v128.load(x + start + i), mean), scale);
      v128.store(out + start + i, multiplyAdd(unit, v128.load(scales + i), shift ? v128.load(shift + i) : zero));
    }
  }
}

/** Rotary positions. `half` is half a head's size, and the width of the two tables. */
export function turn(
  from: u32,
  to: u32,
  x: u32,
  out: u32,
  width: u32,
  positions: u32,
  cosines: u32,
  sines: u32,
  half: u32,
): void {
  for (let row = from; row < to; row++) {
    const angles = 4 * half * intAt(positions, row);
    for (let head = 4 * row * width; head < 4 * (row + 1) * width; head += 8 * half) {
      for (let i: u32 = 0; i < 4 * half; i += 16) {
        const cos = v128.load(cosines + angles + i);
        const sin = v128.load(sines + angles + i);
        const first = v128.load(x + head + i);
        const second = v128.load(x + head + 4 * half + i);
        v128.store(out + head + i, f32x4.sub(f32x4.mul(first, cos), f32x4.mul(second, sin)));
        v128.store(out + head + 4 * half + i, f32x4.add(f32x4.mul(second, cos), f32x4.mul(first, sin)));
      }
    }
  }
}

/** The Hadamard transform of one vector's lanes, with the scale of the whole 64-wide one. */
function mixLanes(x: v128): v128 {
  const pairs = multiplyAdd(x, f32x4(1, -1, 1, -1), f32x4.shuffle(x, x, 1, 0, 3, 2));
  const all = multiplyAdd(pairs, f32x4(1, 1, -1, -1), f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
  return f32x4.mul(all, f32x4.splat(0.125));
}

/** The same across four vectors that lie `gap` bytes apart. */
function mixVectors(place: u32, gap: u32): void {
  const a = f32x4.add(v128.load(place), v128.load(place + gap));
  const b = f32x4.sub(v128.load(place), v128.load(place + gap));
  const c = f32x4.add(v128.load(place + 2 * gap), v128.load(place + 3 * gap));
  const d = f32x4.sub(v128.load(place + 2 * gap), v128.load(place + 3 * gap));
  v128.store(place, f32x4.add(a, c));
  v128.store(place + gap, f32x4.add(b, d));
  v128.store(place + 2 * gap, f32x4.sub(a, c));
  v128.store(place + 3 * gap, f32x4.sub(b, d));
}

/** Multiplies each run of 64 values by the orthonormal Hadamard matrix. */
export function rotate(from: u32, to: u32, x: u32, out: u32, width: u32): void {
  for (let run = 4 * from * width; run < 4 * to * width; run += 256) {
    for (let i = run; i < run + 256; i += 16) v128.store(out + i, inline.always(mixLanes(v128.load(x + i))));
    for (let i: u32 = 0; i < 4; i++) inline.always(mixVectors(out + run + 64 * i, 16));
    for (let i: u32 = 0; i < 4; i++) inline.always(mixVectors(out + run + 16 * i, 64));
  }
}
