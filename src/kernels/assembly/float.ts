/**
 * Products in fp32. Eight rows of the left factor lie side by side as a strip, 32 bytes for each of their columns.
 * The right factor is then read a value at a time, in whatever layout it has, and softmax needs no sum across lanes.
 */
import { exp, intAt, multiplyAdd, scratch } from "./lanes";

/** Attention sums the values of this many keys at a time, which stay in the nearest cache. */
const KEY_BLOCK: u32 = 32;
const MASKED: f32 = -1e4;

/**
 * Adds to 4 columns of the strip `sums` the product of `strip` and 4 columns of the right factor. With `listed`, `a` is
 * a list of that factor's rows and the columns start at `b` in each. Otherwise they start at `a` to `d`, and step by `step`.
 */
function accumulate(sums: u32, strip: u32, depth: u32, listed: bool, a: u32, b: u32, c: u32, d: u32, step: u32): void {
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
function timesColumns(sums: u32, strip: u32, depth: u32, list: u32, count: u32, step: u32): void {
  for (let i = count; i % 4; i++) store<u32>(list + 4 * i, intAt(list, count - 1));
  for (let i: u32 = 0; i < count; i += 4) {
    const a = intAt(list, i);
    const b = intAt(list, i + 1);
    inline.always(accumulate(sums + 32 * i, strip, depth, false, a, b, intAt(list, i + 2), intAt(list, i + 3), step));
  }
}

function clear(strip: u32, columns: u32): void {
  for (let i: u32 = 0; i < 2 * (columns + 3); i++) v128.store(strip + 16 * i, f32x4.splat(0));
}

function intoLane(strip: u32, lane: u32, row: u32, width: u32): void {
  for (let i: u32 = 0; i < width; i++) store<f32>(strip + 32 * i + 4 * lane, load<f32>(row + 4 * i));
}

/** For strips of rows: `alpha` x `left` x `right` + `plus`. `plus` may be 0. `right` is [columns, depth] if `transposed`. */
export function product(
  from: u32,
  to: u32,
  left: u32,
  right: u32,
  plus: u32,
  out: u32,
  rows: u32,
  depth: u32,
  columns: u32,
  transposed: bool,
  alpha: f32,
): void {
  const sums = scratch + 32 * depth;
  const list = sums + 32 * (columns + 3);
  for (let i: u32 = 0; i < columns; i++) store<u32>(list + 4 * i, right + 4 * (transposed ? i * depth : i));
  for (let first = 8 * from; first < 8 * to; first += 8) {
    for (let lane: u32 = 0; lane < 8; lane++) {
      intoLane(scratch, lane, left + 4 * depth * min(first + lane, rows - 1), depth);
    }
    clear(sums, columns);
    timesColumns(sums, scratch, depth, list, columns, transposed ? 4 : 4 * columns);
    for (let row = first; row < min(first + 8, rows); row++) {
      for (let i: u32 = 0; i < columns; i++) {
        const place = 4 * (row * columns + i);
        const value = alpha * load<f32>(sums + 32 * i + 4 * (row - first));
        store<f32>(out + place, plus ? value + load<f32>(plus + place) : value);
      }
    }
  }
}

/** Turns 4 lanes of a strip into shares that have yet to be divided by their sum, and returns it. */
function exponentiate(scores: u32, count: u32): v128 {
  const end = scores + 32 * count;
  let top = v128.load(scores);
  for (let place = scores; place < end; place += 32) top = f32x4.pmax(top, v128.load(place));
  let sum = f32x4.splat(0);
  for (let place = scores; place < end; place += 32) {
    const share = inline.always(exp(f32x4.sub(v128.load(place), top)));
    v128.store(place, share);
    sum = f32x4.add(sum, share);
  }
  return sum;
}

/**
 * Attention, for pairs of a key head and a strip of its queries. `queries` and `out` are [tokens, heads, group, size].
 * Keys come from `past` and then from `present`, `stride` bytes apart, and a key's value lies `toValue` bytes after it.
 * `bias` is [tokens, keys] or 0. A key that it hides from a whole strip is not read.
 */
export function attend(
  from: u32,
  to: u32,
  queries: u32,
  past: u32,
  present: u32,
  bias: u32,
  out: u32,
  tokens: u32,
  pastKeys: u32,
  keys: u32,
  stride: u32,
  toValue: u32,
  heads: u32,
  group: u32,
  size: u32,
): void {
  const strips = (tokens * group + 7) / 8;
  const totals = scratch;
  const places = totals + 32;
  const biasRows = places + 32;
  const strip = biasRows + 32;
  const scores = strip + 32 * (size + 3);
  const list = scores + 32 * (keys + 3);
  for (let item = from; item < to; item++) {
    const head = item / strips;
    for (let lane: u32 = 0; lane < 8; lane++) {
      const query = min((item % strips) * 8 + lane, tokens * group - 1);
      const place = 4 * size * (((query / group) * heads + head) * group + (query % group));
      store<u32>(places + 4 * lane, place);
      store<u32>(biasRows + 4 * lane, bias + 4 * keys * (query / group));
      intoLane(strip, lane, queries + place, size);
    }
    clear(scores, keys);
    let seen: u32 = 0;
    for (let key: u32 = 0; key < keys; key++) {
      let isSeen = !bias;
      for (let lane: u32 = 0; bias && lane < 8; lane++) {
        const offset = load<f32>(intAt(biasRows, lane) + 4 * key);
        store<f32>(scores + 32 * seen + 4 * lane, offset);
        if (offset > MASKED) isSeen = true;
      }
      const row = key < pastKeys ? past + key * stride : present + (key - pastKeys) * stride;
      if (isSeen) store<u32>(list + 4 * seen++, row + 4 * size * head);
    }
    timesColumns(scores, strip, size, list, seen, 4);
    v128.store(totals, exponentiate(scores, seen));
    v128.store(totals, exponentiate(scores + 16, seen), 16);
    clear(strip, size);
    for (let first: u32 = 0; first < seen; first += KEY_BLOCK) {
      const depth = min(KEY_BLOCK, seen - first);
      const shares = scores + 32 * first;
      for (let i: u32 = 0; i < size; i += 4) {
        inline.always(accumulate(strip + 32 * i, shares, depth, true, list + 4 * first, toValue + 4 * i, 0, 0, 4));
      }
    }
    for (let lane: u32 = 0; lane < 8; lane++) {
      const row = out + intAt(places, lane);
      const scale = <f32>1 / load<f32>(totals + 4 * lane);
      for (let i: u32 = 0; i < size; i++) store<f32>(row + 4 * i, scale * load<f32>(strip + 32 * i + 4 * lane));
    }
  }
}
